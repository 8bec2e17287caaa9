import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { decodeTree, encodeTree } from '../src/checkpoint/state-tree.ts';
import { DamagedFileError } from '../src/safetensors/header.ts';
import { Checkpoint, loadSafetensors, readCheckpoint, saveSafetensors } from '../src/index.ts';
import { launch } from './launch.ts';
import { holder, nd, toyRun } from './toy-run.ts';

const save = (value) => new Checkpoint({ dir: scratchDir(), state: { part: holder(value) } }).save();

test('any state tree survives JSON', () => {
  const key = fc.constantFrom('$', 'value', '__proto__', 'a', 'a/b', 'b', 'b#2', '0', '');
  const floats = fc.array(fc.float(), { maxLength: 3 });
  const leaves = [fc.double(), fc.string(), fc.constantFrom(null, undefined, true, NaN, -Infinity, -0, 'ndarray')];
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 4 },
      fc.oneof(...leaves, floats.map(nd), fc.int16Array({ maxLength: 3 })),
      fc.array(tie('tree'), { maxLength: 3 }),
      fc.array(fc.tuple(key, tie('tree')), { maxLength: 4 }).map(Object.fromEntries),
    ),
  }));
  const survives = (value) => {
    const { json, tensors } = encodeTree(value);
    expect(decodeTree({ json: JSON.parse(JSON.stringify(json)), tensors })).toStrictEqual(value);
  };
  fc.assert(fc.property(tree, survives), { seed: 1, numRuns: 300 });
});

test('a file keeps NaN, Infinity and arrays whose paths collide', async () => {
  const value = { best: Infinity, sum: NaN, 'a/b': nd([1]), a: { b: nd([2]) }, ids: Int32Array.of(3), $: 'number' };
  expect((await readCheckpoint(await save(value))).state).toStrictEqual({ part: value });
});

test('state that cannot be saved is refused with its path', async () => {
  await expect(save({ seen: [new Map()] })).rejects.toThrow(/part\/seen\/0 is a value of type Map/);
  const cycle = {};
  cycle.self = cycle;
  await expect(save(cycle)).rejects.toThrow(/part\/self.*cycle/);
});

test('no changed byte and no truncation loads as other state', async () => {
  const file = await save({ w: nd([1, 2]), step: 3 });
  const [bytes, original] = [readFileSync(file), await readCheckpoint(file)];
  const variants = [0, 7, 8, 100, bytes.length - 1].map((length) => bytes.subarray(0, length));
  for (let i = 0; i < bytes.length; i++) variants.push(Buffer.from(bytes).fill(bytes[i] ^ 2, i, i + 1));
  for (const variant of variants) {
    writeFileSync(file, variant);
    const result = await readCheckpoint(file).catch((error) => error);
    if (!(result instanceof DamagedFileError)) expect(result).toEqual(original);
  }
});

test('a later format and a file of plain tensors are named as such', async () => {
  const file = await save({});
  const { tensors, metadata } = await loadSafetensors(file);
  await saveSafetensors(file, tensors, { ...metadata, version: '2', sha256: 'other' });
  await expect(readCheckpoint(join(file, '..'))).rejects.toThrow(/format 2.*Upgrade/);
  await saveSafetensors(file, { w: nd([1]) });
  await expect(readCheckpoint(file)).rejects.toThrow(/plain tensors/);
});

test('the format 1 fixture resumes to the weights of an unbroken run', async () => {
  const dir = scratchDir();
  cpSync(join(import.meta.dirname, 'fixtures/format-1'), dir, { recursive: true });
  const extra = holder(null);
  const [unbroken, resumed] = [toyRun(scratchDir()), toyRun(dir, { state: { extra }, environment: { threads: 2 } })];
  expect(await resumed.checkpoint.resume()).toMatchObject({ epoch: 2, iteration: 7, environment: { threads: 2 } });
  expect(extra.value).toStrictEqual({ $: [NaN, -Infinity, -0, undefined], ids: Int32Array.of(1, 2) });
  await Promise.all([unbroken.run(), resumed.run()]);
  expect(resumed.weights()).toEqual(unbroken.weights());
});

test('saving and resuming 400 MB take about one extra copy', async () => {
  const dir = scratchDir();
  for (const action of ['save', 'resume']) {
    const { copies, value } = JSON.parse((await launch('measure-memory.ts', [dir, action]).ended).output);
    expect(value).toBe(1);
    expect(copies, action).toBeLessThan(1.4);
  }
});
