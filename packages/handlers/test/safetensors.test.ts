import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findTool, scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { loadSafetensors, loadWeights, saveSafetensors } from '../src/index.ts';
import { holder, nd, toyRun } from './toy-run.ts';

const scratchFile = () => join(scratchDir(), 'weights.safetensors');

function rawFile(header, data = [], claimedLength = undefined) {
  const json = Buffer.from(typeof header === 'string' ? header : JSON.stringify(header));
  const length = Buffer.from(BigUint64Array.of(claimedLength ?? BigInt(json.length)).buffer);
  const file = scratchFile();
  writeFileSync(file, Buffer.concat([length, json, Buffer.from(data)]));
  return file;
}
const entry = (dtype, shape, begin, end) => ({ dtype, shape, data_offsets: [begin, end] });

test('round-trips every array type, scalars, empty arrays, views and odd names', async () => {
  const types = [Uint8Array, Int8Array, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array];
  const tensors = Object.fromEntries([
    ...types.map((Type) => [Type.name, { data: Type.of(9, 1, 2, 3).subarray(1), shape: [3, 1] }]),
    ['__proto__', nd([NaN], [])],
    ['größe "x"', nd([], [0, 3])],
  ]);
  const file = join(scratchDir(), 'new/folder/a.safetensors');
  await saveSafetensors(file, tensors, { note: 'é' });
  expect(await loadSafetensors(file)).toEqual({ tensors, metadata: { note: 'é' } });
  expect(readdirSync(join(file, '..'))).toEqual(['a.safetensors']);
});

test.each([
  [{ a: nd([1, 2], [3]) }, {}, /shape \[3\] but 2 values/],
  [{ a: [1] }, {}, /Tensor "a" must be/],
  [{ __metadata__: nd([1]) }, {}, /reserves/],
  [new Map([['a', nd([1])]]), {}, /plain object/],
  [{}, { step: 3 }, /"step" must be a string/],
])('refuses to save bad input %# and keeps the old file', async (tensors, metadata, message) => {
  const file = scratchFile();
  writeFileSync(file, 'old');
  await expect(saveSafetensors(file, tensors, metadata)).rejects.toThrow(message);
  expect(readFileSync(file, 'utf8')).toBe('old');
});

test.each([
  [/claims a header of 4611686018427387904 bytes/, {}, [], 2n ** 62n],
  [/not JSON/, '{"a'],
  [/describes 400000000\d+ bytes/, { a: entry('F32', [1e12], 0, 4e12) }],
  [/is F32 \[1000000000000\] but has 4 bytes/, { a: entry('F32', [1e12], 0, 4) }, [0, 0, 0, 0]],
  [/no valid dtype, shape/, { a: entry('U8', [-1], 0, 1) }, [0]],
  [/overlaps/, { a: entry('U8', [1], 0, 1), b: entry('U8', [1], 0, 1) }, [0]],
  [/"a" is F4, not one of/, { a: entry('F4', [2], 0, 1) }, [0]],
  [/"a" holds 9007199254740992/, { a: entry('I64', [1], 0, 8) }, [0, 0, 0, 0, 0, 0, 0x20, 0]],
])('refuses to load a file: %s', async (message, ...file) => {
  await expect(loadSafetensors(rawFile(...file))).rejects.toThrow(message);
});

test('widens BF16', async () => {
  const { tensors } = await loadSafetensors(rawFile({ a: entry('BF16', [2], 0, 4) }, [0xc0, 0x3f, 0x80, 0xff]));
  expect(tensors.a).toEqual(nd([1.5, -Infinity]));
});

test.each([
  ['F8_E4M3', [0, 2 ** -9, 1.5, 352, 448, NaN, -0, NaN]],
  ['F8_E5M2', [0, 2 ** -16, 1, 57344, NaN, NaN, -0, NaN]],
  ['F8_E4M3FNUZ', [0, 2 ** -10, 0.75, 176, 224, 240, NaN, -240]],
  ['F8_E5M2FNUZ', [0, 2 ** -17, 0.5, 28672, 49152, 57344, NaN, -57344]],
  ['F8_E8M0', [2 ** -127, 2 ** -126, 2 ** -67, 2 ** -4, 0.5, 1, 2, NaN]],
])('widens %s', async (dtype, values) => {
  const bytes = [0, 1, 0x3c, 0x7b, 0x7e, 0x7f, 0x80, 0xff];
  expect((await loadSafetensors(rawFile({ a: entry(dtype, [8], 0, 8) }, bytes))).tensors.a).toEqual(nd(values));
});

describe.skipIf(!findTool('python'))("Python's safetensors", () => {
  test('opens a checkpoint, verifies it as the docs say, and writes weights that load', async () => {
    const { run, checkpoint, weights } = toyRun(scratchDir());
    await run();
    const theirs = scratchFile();
    const script = `
import hashlib, json, sys, numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file
with safe_open(sys.argv[1], 'np') as f:
    meta = f.metadata()
    sha = hashlib.sha256(''.join(meta[key] + '\\n' for key in ['version', 'manifest', 'state']).encode())
    for name in sorted(f.keys()):
        array = f.get_tensor(name)
        sha.update(f"{name}\\n{f.get_slice(name).get_dtype()}\\n{','.join(map(str, array.shape))}\\n".encode())
        sha.update(array.tobytes())
    print(json.dumps([f.get_tensor('model/dense/kernel').tolist(), sha.hexdigest() == meta['sha256']]))
halves = np.arange(65536, dtype=np.uint16).view(np.float16)
save_file({'f16': halves, 'f32': halves.astype(np.float32), 'f64': np.array([[0.1]]),
           'i64': np.array([-2**40, 3]), 'bool': np.array([True, False])}, sys.argv[2], {'format': 'np'})`;
    const output = execFileSync(findTool('python'), ['-c', script, checkpoint.last, theirs], { encoding: 'utf8' });
    expect(JSON.parse(output)).toEqual([[weights()], true]);

    const { tensors, metadata } = await loadSafetensors(theirs);
    expect(metadata).toEqual({ format: 'np' });
    expect(tensors.f16.data.filter((value, i) => Object.is(value, tensors.f32.data[i])).length).toBe(65536);
    expect(tensors.f64).toEqual({ data: Float64Array.of(0.1), shape: [1, 1] });
    expect([...tensors.i64.data, ...tensors.bool.data]).toEqual([-(2 ** 40), 3, 1, 0]);
  });
});

describe('loadWeights', () => {
  const own = () => ({ body: nd([1, 2]), head: nd([3, 4, 5]), extra: nd([6]) });
  const given = { body: { data: Float64Array.of(7, 8), shape: [2] }, head: nd([9]), old: nd([0]) };

  test('refuses another model by names and shapes', () => {
    const model = holder(own());
    expect(() => loadWeights(model, given)).toThrow(
      /head is \[1\], but \[3\].*extra \[1\] is missing.*old \[1\] is not/s,
    );
    expect(() => loadWeights(model, { other: nd([1]) }, { matchingOnly: true })).toThrow(/another model/);
    expect(() => loadWeights(model, { model: given })).toThrow(/"model" is something else/);
    expect(model.value).toEqual(own());
  });

  test("takes what matches, in the model's types, and reports the rest", () => {
    const model = holder(own());
    expect(loadWeights(model, given, { matchingOnly: true })).toEqual({
      loaded: ['body'],
      missing: ['extra'],
      unexpected: ['old'],
      mismatched: [{ name: 'head', expected: [3], actual: [1] }],
    });
    expect(model.value).toEqual({ ...own(), body: nd([7, 8]) });
  });

  test('refuses values that the type cannot hold', () => {
    const model = holder({ ids: { data: Int32Array.of(0), shape: [1] } });
    expect(() => loadWeights(model, { ids: nd([0.5]) })).toThrow(/ids holds 0.5/);
  });
});
