import { Adam, binaryCrossEntropy, compile, createEvalStep, createPredictStep, createStep } from '@x/train';
import { createTrainStep, crossEntropy, Ema, meanSquaredError, toTensors, Trainer, useRuntime } from '@x/train';
import { Accuracy, CsvLogger, ReportLogger, saveModel } from '@x/train';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { stock } from '../../tfjs-backend/test/stock.ts';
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
    ['ends in a softmax, but binaryCrossEntropy', () => [net(2, 'softmax'), binaryCrossEntropy(), { x, y: rows(2) }]],
    ['ends in a sigmoid, but crossEntropy', () => [net(2, 'sigmoid'), crossEntropy()]],
    ['cannot recover along the last axis', () => [plain((z) => tf.softmax(z, 0)), (p, t) => crossEntropy()(p, t)]],
    ['crossEntropy({ ignoreIndex: -100 })', () => [net(2), crossEntropy(), { x, y: Int32Array.of(0, 1, -100, 0) }]],
    ['No label counts in epoch 1', () => [net(2), crossEntropy({ ignoreIndex: 0 }), { x, y: new Int32Array(4) }]],
    ['No label counts', () => [net(2), (p, t) => crossEntropy({ ignoreIndex: 0 })(p, t), { x, y: new Int32Array(4) }]],
    ['No label counts', () => [net(2), crossEntropy(), { x, y, sampleWeight: new Float32Array(4) }]],
    ['randomNormal of stock TensorFlow.js', () => [plain((z) => z.add(stock.randomNormal([2]))), crossEntropy()]],
    ['dropout of stock TensorFlow.js', () => [plain((z) => stock.dropout(z, 0.5)), crossEntropy()]],
    ['field "attention_mask"', () => [net(2), crossEntropy(), { x, y, attention_mask: y }]],
    ['must be a tensor or a typed array', () => [net(2), crossEntropy(), { x, y, sampleWeight: [1, 1, 0, 0] }]],
    ['see x.query.text', () => [plain((z) => z), crossEntropy(), { x: { query: { ids: x, text: 'a' } }, y }]],
    [
      'is declared with shape [null, 3], but a batch has [4, 2]',
      () => [twoInputs(), crossEntropy(), { x: [rows(2), x], y }],
    ],
    [
      'broadcasts predictions of shape [n, 1] against targets of shape [n]',
      () => [net(1), (p, t) => p.sub(t.toFloat()).square().mean()],
    ],
    [
      'tf.losses.softmaxCrossEntropy takes the targets first',
      () => [net(2), tf.losses.softmaxCrossEntropy, { x, y: rows(2) }],
    ],
    ['field "sample_weight", which the step does not read', () => [net(2), crossEntropy(), { x, y, sample_weight: y }]],
    ['a step reads [x, y, sampleWeight]', () => [net(2), crossEntropy(), [x, y, y, y]]],
    ['the loss cannot use it', () => [net(2), (p, t) => crossEntropy()(p, t), [x, y, y]]],
  ])('an error says: %s', (message, make) => expect(fit(...make())).rejects.toThrow(message));

  test.each([
    () => [net(2, 'sigmoid', layers.dense({ units: 2 })), crossEntropy()],
    () => [net(1, 'sigmoid'), meanSquaredError()],
    () => [plain((z) => z.add(tf.randomNormal([2], 0, 1, 'float32', 7))), crossEntropy(), { x, y, id: y }],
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
])('an unknown option is refused: %s', async (message, call) => {
  const parts = { model: net(2), optimizer: new Adam(), loss: crossEntropy() };
  await expect(async () => call(parts)).rejects.toThrow(message);
});

test('saveModel says what to do with a model that is code', () =>
  expect(saveModel(plain(tf.relu), 'unused')).rejects.toThrow('saveSafetensors'));

test('a 64-bit integer that does not fit is refused', () => {
  expect(() => toTensors(BigInt64Array.of(2n ** 31n))).toThrow('cannot hold 2147483648');
});

test('class names under an unknown output are refused', async () => {
  const metrics = { digit: { accuracy: new Accuracy() } };
  await expect(make({ metrics, classNames: { digits: ['a'] } })).rejects.toThrow('Those are digit.');
  await expect(make({ classNames: { digit: ['a'] } })).rejects.toThrow('For one output, give a list');
});

test('a generator is refused where it would give fewer epochs than are asked for', async () => {
  const trainer = new Trainer({ model: net(2), loss: crossEntropy(), optimizer: new Adam(), progress: false });
  await expect(trainer.fit([{ x, y }].values(), { maxEpochs: 3 })).rejects.toThrow('one epoch and not 3');
  expect((await trainer.fit([{ x, y }].values(), { maxEpochs: 1 })).iteration).toBe(1);
});
