import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { useRuntime } from '@x/tfjs-backend';
import { expect, test } from 'vitest';
import { scratchDir } from '../../../../tooling/test-tools/src/index.ts';
import { exportOnnx, importOnnx } from '../../src/index.ts';
import { exportCases, predict } from './export-cases.ts';
import { encoder, file } from './write-onnx.ts';

const { tf } = await useRuntime({ device: 'cpu', threads: 1 });
const plain = (forward) => ({ variables: [], forward });
const example = tf.ones([2, 3]);

// exports.check.ts gives the same files to Python.
test.each(Object.entries(exportCases(tf)))('%s is exported, and predicts the same at other sizes', async (_, make) => {
  const [model, inputs, batches, options] = await make();
  const before = tf.memory().numTensors;
  const exported = await exportOnnx(model, undefined, options);
  expect(tf.memory().numTensors).toBe(before);
  expect(exported.inputs.map(({ name, type, shape }) => `${name} ${type} ${shape}`)).toEqual(inputs);
  const again = (await importOnnx(exported.bytes)).cut(exported.outputs.map(({ name }) => name));
  for (const batch of batches) {
    const { x, y } = predict(tf, model, batch, exported);
    for (const [name, got] of Object.entries(again.forward(x))) {
      expect(got.shape).toEqual(y[name].shape);
      expect(got.toFloat().sub(y[name]).abs().max().arraySync()).toBeLessThan(1e-5);
    }
  }
});

test('an imported model keeps the names of its outputs and weights', async () => {
  const [model, path] = [await importOnnx(file(encoder())), join(scratchDir(), 'new', 'model.onnx')];
  const { outputs, bytes } = await exportOnnx(model, path);
  expect(outputs).toEqual(model.outputs);
  expect(readFileSync(path).equals(bytes)).toBe(true);
  expect(Object.keys((await importOnnx(path)).variables).sort()).toEqual(Object.keys(model.variables).sort());
});

test('a length that no formula gives is refused, and can be fixed', async () => {
  class Decay extends tf.layers.Layer {
    static className = 'Decay';
    call(inputs) {
      const [x] = [inputs].flat();
      return x.mul(0.9 ** Math.log(x.shape[1]));
    }
  }
  const model = tf.sequential({ layers: [new Decay({ inputShape: [null] })] });
  await expect(exportOnnx(model)).rejects.toThrow(/any size of input: a Mul reads numbers.*example, dynamic: 'batch'/);
  expect((await exportOnnx(model, undefined, { example, dynamic: 'batch' })).inputs[0].shape).toEqual(['batch', 3]);
});

test.each([
  ['one token', (length) => length === 1],
  ['two tokens', (length) => length === 2],
  ['twelve tokens', (length) => length === 12],
  ['a multiple of 1000', (length) => length % 1000 === 0],
  ['long texts', (length) => length > 4096],
  ['the longest', (length) => length > 60_000],
])('a branch for %s leaves the length fixed, or is refused if it must be open', async (_, isSpecial) => {
  const model = plain((x) => (isSpecial(x.shape[1]) ? x.mul(3) : x.mul(2)));
  expect((await exportOnnx(model, undefined, { example })).inputs[0].shape).toEqual(['batch', 3]);
  await expect(exportOnnx(model, undefined, { example, dynamic: { input: ['batch', 'length'] } })).rejects.toThrow(
    'as a branch',
  );
});

test('an empty result is written so that it stays empty', async () => {
  const { bytes } = await exportOnnx(
    plain((x) => x.slice([0, 3], [-1, 0])),
    undefined,
    { example, dynamic: 'none' },
  );
  expect((await importOnnx(bytes)).forward(example).shape).toEqual([2, 0]);
});

test('nested inputs are named by their paths, and keep 64 bits', async () => {
  const ids = { data: BigInt64Array.of(1n, 2n), shape: [1, 2] };
  const model = plain(({ query, passage }) => query.ids.sum(1).mul(passage.ids.sum(1)));
  const { inputs } = await exportOnnx(model, undefined, { example: { query: { ids }, passage: { ids } } });
  expect(inputs.map(({ name, type }) => `${name} ${type}`)).toEqual(['query.ids int64', 'passage.ids int64']);
});

test('weights may go into a second file', async () => {
  const [w, path] = [tf.variable(tf.randomNormal([3, 300])), join(scratchDir(), 'model.onnx')];
  const { bytes, dataFile } = await exportOnnx({ variables: { w }, forward: (x) => x.matMul(w) }, path, {
    example,
    externalData: true,
  });
  expect([bytes.length < 3600, readFileSync(dataFile).length]).toEqual([true, 3600]);
  expect((await importOnnx(path)).variables.w.dataSync()).toEqual(w.dataSync());
});

const stateful = () =>
  tf.sequential({ layers: [tf.layers.lstm({ units: 1, stateful: true, batchInputShape: [1, 2, 1] })] });

test.each([
  ['a function without an example', () => [plain((x) => x), {}], /needs \{ example \}/],
  [
    'a loop over the samples',
    () => [plain((x) => tf.addN(tf.unstack(x))), { example }],
    /any size of batch.*dynamic: 'none'/,
  ],
  [
    'a branch for one sample',
    () => [plain((x) => (x.shape[0] > 1 ? x.neg() : x.abs())), { example }],
    /any size of batch.*as a branch/,
  ],
  ['a fixed batch', () => [plain((x) => x.reshape([6])), { example }], /any size of batch.*dynamic: 'none'/],
  ['a read of values', () => [plain((x) => x.mul(x.dataSync()[0])), { example }], /reads a tensor's values/],
  ['random numbers', () => [plain((x) => tf.dropout(x, 0.5)), { example }], /draws random numbers/],
  ['a stateful layer', () => [stateful(), {}], /stateful/],
  [
    'a wrong example',
    () => [plain((x) => x.matMul(tf.ones([4, 4]).slice(0, 2)).reshape([5, 7, 9])), { example }],
    /inner|must match/,
  ],
  ['an unknown option', () => [plain((x) => x), { exampel: example }], /Did you mean "example"/],
  ['what is no model', () => [{}, {}], /takes a tf.LayersModel/],
])('%s is refused', (_, make, message) => {
  const [model, options] = make();
  return expect(exportOnnx(model, undefined, options)).rejects.toThrow(message);
});
