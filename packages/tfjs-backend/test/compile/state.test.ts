import { CpuExecutor } from '@x/executor-cpu';
import { expect, test, vi } from 'vitest';
import { Adam, createEvalStep, createTrainStep, crossEntropy, Ema, useRuntime, weightState } from '../../src/index.ts';
import { at, expectClose, labels, typicalGrowth, wave, weightsOf } from '../support.ts';

const { tf } = await useRuntime({ device: 'cpu' });
const kernels = await CpuExecutor.start();
const { binding } = tf.backend();
const batch = (i, rows = 8) => ({ x: wave([rows, 4], i), y: labels(rows, 3, i) });

async function setUp(options = {}) {
  await useRuntime({ device: 'cpu', seed: 1 });
  const model = tf.sequential({
    layers: [
      tf.layers.dense({ units: 16, inputShape: [4], activation: 'relu' }),
      tf.layers.batchNormalization({}),
      tf.layers.dropout({ rate: 0.2 }),
      tf.layers.dense({ units: 3 }),
    ],
  });
  const [optimizer, ema] = [new Adam({ lr: 0.01 }), new Ema(model, { decay: 0.9 })];
  const step = createTrainStep({
    model,
    optimizer,
    ema,
    loss: crossEntropy(),
    clipNorm: 1,
    compile: { strict: true },
    ...options,
  });
  const train = (from, to) => {
    for (let i = from; i < to; i++) step(at(i), batch(i, i % 5 === 4 ? 3 : 8));
  };
  return { model, optimizer, ema, step, train };
}

test('readers and writers of the weights see the current values', async () => {
  const results = [];
  for (const compile of [false, { strict: true }]) {
    const { model, train } = await setUp({ compile });
    const evaluate = createEvalStep({ model, loss: crossEntropy(), compile });
    train(0, 12);
    const seen = [model.predict(tf.ones([1, 4])).arraySync(), evaluate(at(1), batch(0)).loss];
    train(12, 16);
    model.layers[3].setWeights([tf.ones([16, 3]), tf.zeros([3])]);
    train(16, 20);
    results.push([...seen, evaluate(at(1), batch(0)).loss, ...weightsOf(model)]);
  }
  expectClose(results[1], results[0], 1e-4);
});

test('a tensor taken from a weight is not changed by later in-place updates', async () => {
  const { model, train } = await setUp();
  train(0, 10);
  const snapshot = model.weights[0].read().clone();
  const before = snapshot.dataSync().slice();
  train(10, 20);
  expect(tf.tidy(() => snapshot.add(0).dataSync())).toEqual(before);
  expect(model.weights[0].read().dataSync()).not.toEqual(before);
});

test('between steps of different graphs, the state stays in the executor', async () => {
  const { train } = await setUp({ accumulate: 2 });
  train(0, 40);
  const stored = kernels.store({ dtype: 'int32', shape: [] }, Int32Array.of(1));
  const copies = ['read', 'write'].map((method) => vi.spyOn(Object.getPrototypeOf(stored), method));
  train(40, 60);
  stored.read();
  expect(copies.map(({ mock }) => mock.calls.length)).toEqual([1, 0]);
  vi.restoreAllMocks();
});

test.each([1, 3])('restoring at any iteration gives the same bits, accumulating %i', async (accumulate) => {
  const unbroken = await setUp({ accumulate });
  const saved = Array.from({ length: 8 }, (_, i) => {
    unbroken.train(i, i + 1);
    return structuredClone({ model: weightState(unbroken.model).stateDict(), step: unbroken.step.stateDict() });
  });
  unbroken.train(8, 14);
  for (const [i, state] of saved.entries()) {
    const resumed = await setUp({ accumulate });
    weightState(resumed.model).loadStateDict(state.model);
    resumed.step.loadStateDict(state.step);
    resumed.train(i + 1, 14);
    expect(weightsOf(resumed.model)).toEqual(weightsOf(unbroken.model));
    expect(resumed.ema.stateDict()).toEqual(unbroken.ema.stateDict());
  }
});

test('a step that fails leaves the weights usable, and training goes on', async () => {
  const { model, step, train } = await setUp();
  train(0, 10);
  const kernel = model.weights[0].read().arraySync();
  expect(() => step(at(10), { ...batch(0), y: labels(8, 9) })).toThrow(/label/i);
  expect(model.weights[0].read().arraySync()).toEqual(kernel);
  train(10, 14);
  expect(weightsOf(model).every(Number.isFinite)).toBe(true);
  expect(step.isCompiled).toBe(true);
});

test('memory is flat over 20,000 steps, and all is freed in the end', async () => {
  const counts = () => [tf.memory().numTensors, binding?.getNumOfTensors()];
  const before = counts();
  const { model, optimizer, ema, step, train } = await setUp();
  const measure = () => (gc(), { counts: counts(), ...process.memoryUsage() });
  const samples = Array.from({ length: 9 }, (_, i) => (train(i * 2500, (i + 1) * 2500), measure()));
  const [early, late] = [samples[0], samples[8]];
  expect(late.counts).toEqual(early.counts);
  expect(late.heapUsed - early.heapUsed).toBeLessThan(2e6);
  expect(typicalGrowth(samples, 'rss') / 2500).toBeLessThan(500);
  for (const part of [model, optimizer, ema, step]) part.dispose();
  expect(counts()).toEqual(before);
});

test('a convolution whose output shrinks to nothing is an error', () => {
  const filter = tf.variable(tf.ones([3, 3, 1, 1]));
  const model = { variables: { filter }, forward: (x) => tf.conv2d(x, filter, 1, 'valid') };
  const step = createTrainStep({ model, optimizer: new Adam(), loss: (predictions) => predictions.sum() });
  expect(() => step(at(1), [wave([1, 2, 2, 1]), wave([1])])).toThrow(/output/i);
});
