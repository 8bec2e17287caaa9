import { beforeEach, expect, test } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import {
  createStep,
  createTrainStep,
  Events,
  meanSquaredError,
  SGD,
  toTensors,
  Trainer,
  useRuntime,
} from '../src/index.ts';

const { tf } = await useRuntime({ device: 'cpu' });
beforeEach(() => useRuntime({ device: 'cpu' }));

const ones = { data: new Float32Array(64).fill(1), shape: [1, 64] };
const batch = { x: ones, y: ones };
const engine = { state: { iteration: 1 } };

function parts(lr = 0) {
  const v = tf.variable(tf.scalar(1));
  return {
    model: { variables: { v }, forward: (x) => tf.dropout(x.mul(v), 0.5) },
    optimizer: new SGD({ lr }),
    loss: meanSquaredError(),
  };
}

test('two models of one shape, and five calls in one iteration, all get masks of their own', () => {
  const [a, b] = [0, 1].map(() => createTrainStep({ ...parts(), withPredictions: true }));
  expect(new Set([a, b, a, a, a, a].map((step) => step(engine, batch).predictions.data.join())).size).toBe(6);
});

test('two steps of createStep draw differently', () => {
  const noise = () => createStep(() => tf.randomNormal([]))(engine, {});
  expect(noise()).not.toEqual(noise());
});

test('two predictions draw differently, and two validations alike', async () => {
  const trainer = new Trainer({ ...parts(), progress: false });
  expect(await trainer.predict([batch])).not.toEqual(await trainer.predict([batch]));
  const targets = [{ x: ones, y: { ...ones, data: ones.data.map((_, i) => i) } }];
  expect(await trainer.validate(targets)).toEqual(await trainer.validate(targets));
});

test("noise in a Trainer's own step is resumed", async () => {
  async function run(dir, failAt) {
    await useRuntime({ device: 'cpu' });
    const { model, ...rest } = parts(0.05);
    const inner = createTrainStep({ model, ...rest });
    const step = (engine, { x, y }) => inner(engine, { x: toTensors(x).add(tf.randomNormal(x.shape)), y });
    const checkpoint = { dir, resume: true, everyIterations: 10 };
    const trainer = new Trainer({ model, step, state: { inner }, progress: false, checkpoint });
    trainer.on(Events.ITERATION_STARTED, ({ state }) => expect(state.iteration, 'cut off').not.toBe(failAt));
    await trainer.fit(Array(30).fill(batch), { maxEpochs: 1 });
    return model.variables.v.arraySync();
  }
  const dir = scratchDir();
  await expect(run(dir, 15)).rejects.toThrow(/cut off/);
  expect(await run(dir)).toBe(await run(scratchDir()));
});
