import { Adam, binaryCrossEntropy, compile, createEvalStep, createPredictStep, createStep } from '@x/train';
import { createTrainStep, crossEntropy, Ema, meanSquaredError, toTensors, Trainer, useRuntime } from '@x/train';
import { Accuracy, CsvLogger, ReportLogger } from '@x/train';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { make } from './toy.ts';

const { tf } = await useRuntime({ device: 'cpu', threads: 1 });
const { layers } = tf;
const rows = (...shape) => ({
  data: new Float32Array(4 * shape.reduce((a, b) => a * b, 1)).fill(0.5),
  shape: [4, ...shape],
});
const [x, y] = [rows(3), Int32Array.of(0, 1, 1, 0)];
const net = (units, activation, ...more) =>
  tf.sequential({ layers: [layers.dense({ units, activation, inputShape: [3] }), ...more] });
const plain = (last) => {
  const kernel = tf.variable(tf.ones([3, 2]));
  return { variables: [kernel], forward: (input) => last(input.matMul(kernel)) };
};
function twoInputs() {
  const inputs = [tf.input({ name: 'a', shape: [3] }), tf.input({ name: 'b', shape: [2] })];
  return tf.model({ inputs, outputs: layers.dense({ units: 2 }).apply(layers.concatenate().apply(inputs)) });
}

let said;
beforeEach(() => {
  said = [];
  vi.spyOn(console, 'warn').mockImplementation((message) => said.push(message));
});
afterEach(() => vi.restoreAllMocks());

describe.each([true, false])('with compile %s', (isCompiled) => {
  async function fit(model, loss, batch = { x, y }) {
    const trainer = new Trainer({ model, loss, optimizer: new Adam(), progress: false, compile: isCompiled });
    expect((await trainer.fit([batch, batch], { maxEpochs: 1, val: [batch] })).status).toBe('success');
    return said;
  }

  test.each([
    ['ends in a softmax', () => [net(2, 'softmax'), crossEntropy()]],
    [
      'ends in a softmax',
      () => [net(2, 'linear', layers.softmax(), layers.reshape({ targetShape: [2] })), crossEntropy()],
    ],
    ['ends in a softmax', () => [plain(tf.softmax), (p, t) => crossEntropy()(p, t)]],
    ['ends in a sigmoid', () => [net(1, 'sigmoid'), binaryCrossEntropy()]],
    [
      'broadcasts predictions of shape [n, 1] against targets of shape [n]',
      () => [net(1), (p, t) => p.sub(t.toFloat()).square().mean()],
    ],
    [
      'tf.losses.softmaxCrossEntropy takes the targets first',
      () => [net(2), tf.losses.softmaxCrossEntropy, { x, y: rows(2) }],
    ],
    ['field "sample_weight", which the step does not read', () => [net(2), crossEntropy(), { x, y, sample_weight: y }]],
    ['only [x, y, sampleWeight] are read', () => [net(2), crossEntropy(), [x, y, y, y]]],
    ['the loss ignores it', () => [net(2), (p, t) => crossEntropy()(p, t), [x, y, y]]],
  ])('one warning says: %s', async (message, make) =>
    expect(await fit(...make())).toEqual([expect.stringContaining(message)]),
  );

  test('inputs in the wrong order are named', async () => {
    const [first] = await fit(twoInputs(), crossEntropy(), { x: [rows(2), x], y });
    expect(first).toContain('The input a is declared with shape [null, 3], but a batch has [4, 2]');
  });

  test.each([
    () => [net(2, 'sigmoid', layers.dense({ units: 2 })), crossEntropy()],
    () => [net(1, 'sigmoid'), meanSquaredError()],
    () => [net(1), (p, t) => p.sub(t.reshape(p.shape)).square().mean()],
    () => [plain((logits) => logits.mul(tf.sigmoid(logits))), crossEntropy(), { x, y, sampleWeight: y }],
    () => [twoInputs(), crossEntropy(), { x: { b: rows(2), a: x }, y }],
  ])('a sound program gets no warning: %#', async (make) => expect(await fit(...make())).toEqual([]));
});

test.each([
  [
    'createTrainStep has no option "clipnorm". Did you mean "clipNorm"?',
    (parts) => createTrainStep({ ...parts, clipnorm: 1 }),
  ],
  ['compile has no option "strikt"', (parts) => createTrainStep({ ...parts, compile: { strikt: true } })],
  ['compile has no option "strikt"', () => compile(() => 1, { strikt: true })],
  ['createEvalStep has no option "metrics"', (parts) => createEvalStep({ ...parts, metrics: {} })],
  ['createPredictStep has no option "batchSize"', (parts) => createPredictStep({ ...parts, batchSize: 1 })],
  ['createStep has no option "strict"', () => createStep(() => 1, { strict: true })],
  ['useRuntime has no option "sead"', () => useRuntime({ device: 'cpu', threads: 1, sead: 1 })],
  ['CsvLogger has no option "prefix"', () => new CsvLogger({ dir: 'runs', prefix: 'a' })],
  ['ReportLogger has no option "name"', () => new ReportLogger({ file: 'report.html', name: 'a' })],
  ['Ema has no option "momentum"', ({ model }) => new Ema(model, { momentum: 0.9 })],
])('an unknown option warns: %s', async (message, call) => {
  await call({ model: net(2), optimizer: new Adam(), loss: crossEntropy() });
  expect(said).toEqual([expect.stringContaining(message)]);
});

test('a 64-bit integer that does not fit is refused', () => {
  expect(() => toTensors(BigInt64Array.of(2n ** 31n))).toThrow('cannot hold 2147483648');
});

test('class names under an unknown output are refused', async () => {
  const metrics = { digit: { accuracy: new Accuracy() } };
  await expect(make({ metrics, classNames: { digits: ['a'] } })).rejects.toThrow('Those are digit.');
  await expect(make({ classNames: { digit: ['a'] } })).rejects.toThrow('For one output, give a list');
});
