import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { loadSafetensors, saveSafetensors } from '../src/index.ts';

const [a, b, c] = [1, 2, 3].map((value) => ({ data: Float32Array.of(value), shape: [1] }));

async function load(places, dir = scratchDir()) {
  await saveSafetensors(join(dir, 'one.safetensors'), { a, b });
  await saveSafetensors(join(dir, 'two.safetensors'), { c });
  const index = join(dir, 'model.safetensors.index.json');
  writeFileSync(index, JSON.stringify({ metadata: { total_size: 12 }, weight_map: places }));
  return loadSafetensors(index);
}

describe('sharded safetensors', () => {
  it('are read through their index', async () => {
    const { tensors } = await load({ a: 'one.safetensors', c: 'two.safetensors', b: 'one.safetensors' });
    expect(tensors).toEqual({ a, b, c });
  });

  it.each([
    [undefined, 'it has no weight_map'],
    [{ a: 'three.safetensors' }, '"three.safetensors" beside it, which is missing'],
    [{ a: 'one.safetensors' }, 'disagree on whether that holds "b"'],
    [{ c: 'two.safetensors', d: 'two.safetensors' }, 'disagree on whether that holds "d"'],
    [{ a: '../one.safetensors' }, 'is not a file in its folder'],
    [{ a: '..' }, 'is not a file in its folder'],
    [{ a: 7 }, 'names no file'],
  ])('refuse the index %j', (places, message) => expect(load(places)).rejects.toThrow(message));

  it('follow no link out of the folder', async () => {
    const [dir, elsewhere] = [scratchDir(), join(scratchDir(), 'other.safetensors')];
    await saveSafetensors(elsewhere, { a });
    symlinkSync(elsewhere, join(dir, 'link'));
    await expect(load({ a: 'link' }, dir)).rejects.toThrow('is not a file in its folder');
  });
});
