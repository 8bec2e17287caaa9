import { setImmediate as tick } from 'node:timers/promises';
import { Engine, Events } from '@x/events';
import { expect, test } from 'vitest';
import {
  createEvalStep,
  createTrainStep,
  fromDataset,
  meanSquaredError,
  SGD,
  tensorScope,
  toTensors,
  useRuntime,
} from '../../src/index.ts';
import { typicalGrowth, wave } from '../support.ts';

const { tf } = await useRuntime({ device: 'cpu' });
const live = () => tf.memory().numTensors;
const parts = () => ({
  model: tf.sequential({ layers: [tf.layers.dense({ units: 1, inputShape: [2] })] }),
  optimizer: new SGD({ lr: 0.01, momentum: 0.5 }),
  loss: meanSquaredError(),
});

async function countsByEpoch(engine, data, maxEpochs) {
  const counts = [];
  engine.on(Events.EPOCH_COMPLETED, () => void counts.push(live()));
  await engine.run(data, { maxEpochs });
  return counts;
}

test('an async loader that makes new tensors for each sample does not leak', async () => {
  const loader = {
    async *[Symbol.asyncIterator]() {
      const offset = tf.scalar(1);
      for (let batch = 0; batch < 4; batch++) {
        const samples = [];
        for (let i = 0; i < 3; i++) samples.push(await tick().then(() => tf.ones([2]).add(offset)));
        yield { x: tf.stack(samples), y: tf.ones([3, 1]) };
      }
    },
  };
  const counts = await countsByEpoch(new Engine(createTrainStep(parts()), { scope: tensorScope() }), loader, 5);
  expect(new Set(counts.slice(1)).size).toBe(1);
});

test('an awaiting step, an evaluator in a handler, and a throw: nothing leaks, and nothing is freed early', async () => {
  const before = live();
  const failure = new Error('seventh');
  const step = async ({ state }, batch) => {
    const first = tf.scalar(batch);
    await tick();
    if (state.iteration === 7) throw failure;
    return first.mul(2);
  };
  const [trainer, evaluator] = [0, 1].map(() => new Engine(step, { scope: tensorScope() }));
  const seen = [];
  trainer.on(Events.ITERATION_COMPLETED, async ({ state }) => {
    await evaluator.run([1, 2]);
    seen.push(state.output.arraySync());
  });
  await expect(trainer.run([1, 2, 3, 4], { maxEpochs: 3 })).rejects.toBe(failure);
  expect(seen).toEqual([2, 4, 6, 8, 2, 4]);
  expect(live()).toBe(before);
});

test("the caller's batches, and what handlers make, stay readable", async () => {
  const batches = [1, 2, 3, 4].map((value) => [tf.fill([3, 2], value), tf.ones([3, 1])]);
  const engine = new Engine(createTrainStep(parts()), { scope: tensorScope() });
  let made;
  engine.on(Events.ITERATION_COMPLETED({ once: 1 }), () => void (made = tf.scalar(7)));
  expect((await engine.run(batches, { maxEpochs: 3 })).iteration).toBe(12);
  expect([...batches.map(([x]) => x.dataSync()[0]), made.arraySync()]).toEqual([1, 2, 3, 4, 7]);
});

test('memory levels off over 100,000 tiny steps', async () => {
  const engine = new Engine((_, value) => tf.scalar(value).add(1), { scope: tensorScope() });
  const samples = [];
  engine.on(
    Events.EPOCH_COMPLETED({ every: 10 }),
    () => void samples.push((gc(), { live: live(), ...process.memoryUsage() })),
  );
  await engine.run(new Array(1000).fill(1), { maxEpochs: 100 });
  const [early, late] = [samples[2], samples[9]];
  expect(late.live).toBe(early.live);
  expect(late.heapUsed - early.heapUsed).toBeLessThan(2e6);
  expect(typicalGrowth(samples, 'rss') / 10_000).toBeLessThan(100);
});

test.each([
  ['cpu', true],
  ['cpu', false],
  ['js', true],
])('the steps leave no tensor behind on a plain Engine (%s, compile %s)', async (device, compile) => {
  await useRuntime({ device });
  const options = { ...parts(), compile, withPredictions: true, accumulate: 2, clipNorm: 1 };
  const data = [0, 1, 2].map((i) => ({ x: wave([3, 2], i), y: wave([3, 1], i) }));
  for (const step of [createTrainStep(options), createEvalStep(options)]) {
    const engine = new Engine(step);
    expect(new Set(await countsByEpoch(engine, data, 4)).size).toBe(1);
    expect(engine.state.output).toMatchObject({ predictions: { shape: [3, 1] }, targets: data[2].y, weight: 3 });
  }
  await useRuntime({ device: 'cpu' });
});

test('a tf.data.Dataset is a source', async () => {
  const dataset = tf.data.array([1, 2, 3, 4, 5].map((value) => ({ xs: [value, 0], ys: [value] }))).batch(2);
  const engine = new Engine(createTrainStep(parts()));
  expect(new Set(await countsByEpoch(engine, fromDataset(dataset), 3)).size).toBe(1);
  expect(engine.state).toMatchObject({ iteration: 9, batch: { xs: { data: Float32Array.of(5, 0), shape: [1, 2] } } });
});

test('reusing a buffer does not change the tensor that was made of it, however it is aligned', () => {
  const buffer = new ArrayBuffer(256);
  for (let offset = 0; offset < 64; offset += 4) {
    const data = new Float32Array(buffer, offset, 32).fill(1);
    const tensor = toTensors(data);
    data.fill(2);
    expect(tensor.sum().arraySync()).toBe(32);
  }
});
