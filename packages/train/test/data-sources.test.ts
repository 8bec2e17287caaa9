import { expect, test } from 'vitest';
import {
  Adam,
  DataLoader,
  fromDataset,
  inMemory,
  meanSquaredError,
  toTensors,
  Trainer,
  useRuntime,
} from '../src/index.ts';

const { tf } = await useRuntime({ device: 'cpu' });

/** y = 2x, in new tensors on each pass. */
const doubles = () =>
  tf.data.array([-2, -1, 0, 1, 2]).map((value) => ({ x: tf.tensor1d([value]), y: tf.scalar(2 * value) }));

async function rowsOf(loader) {
  const batches = [];
  for await (const { x, y } of loader) batches.push({ shape: x.shape, x: [...x.data], y: [...y.data] });
  return batches;
}

test('a DataLoader batches a tf.data.Dataset on every pass, and leaves no tensor, also when stopped early', async () => {
  const loader = new DataLoader(fromDataset(doubles()), { batchSize: 3 });
  const before = tf.memory().numTensors;
  for await (const batch of loader) if (batch) break;
  for (let pass = 0; pass < 2; pass++) {
    expect(await rowsOf(loader)).toEqual([
      { shape: [3, 1], x: [-2, -1, 0], y: [-4, -2, 0] },
      { shape: [2, 1], x: [1, 2], y: [2, 4] },
    ]);
  }
  expect(tf.memory().numTensors).toBe(before);
});

test("the caller's own tensors outlive the passes, and the position restores", async () => {
  const own = [1, 2, 3].map((value) => ({ x: tf.tensor1d([value]), y: tf.tensor1d([value]) }));
  const loader = new DataLoader(fromDataset(tf.data.array(own)), { batchSize: 2 });
  const whole = await rowsOf(loader);
  loader.loadStateDict({ ...loader.stateDict(), batch: 1 });
  expect(await rowsOf(loader)).toEqual(whole.slice(1));
  expect(own.map(({ x }) => x.dataSync()[0])).toEqual([1, 2, 3]);
});

test('without fromDataset, the error names it', async () => {
  expect(() => new DataLoader(doubles())).toThrow(/fromDataset/);
  expect(() => [...new DataLoader([{ x: tf.scalar(1) }])]).toThrow(/sample.x is a tensor.*fromDataset/);
});

test('a Trainer learns from it while it reads ahead', async () => {
  const model = tf.sequential({ layers: [tf.layers.dense({ units: 1, inputShape: [1] })] });
  const trainer = new Trainer({ model, optimizer: new Adam({ lr: 0.2 }), loss: meanSquaredError(), progress: false });
  await trainer.fit(new DataLoader(fromDataset(doubles()), { batchSize: 2, shuffleBuffer: 5 }), { maxEpochs: 30 });
  expect(model.getWeights()[0].dataSync()[0]).toBeCloseTo(2, 1);
});

test('a tensor keeps its values when the loader reuses its buffer, however that is aligned', () => {
  const data = Float32Array.from({ length: 512 }, (_, at) => at >> 8);
  const loader = new DataLoader(inMemory({ x: { data, shape: [2, 256] } }), { batchSize: 1, reuseBuffers: true });
  for (let pass = 0; pass < 40; pass++) {
    const means = tf.tidy(() => Array.from(loader, (batch) => toTensors(batch).x).map((x) => x.mean().arraySync()));
    expect(means).toEqual([0, 1]);
  }
});
