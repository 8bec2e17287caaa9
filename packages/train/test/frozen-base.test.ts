import { describe, expect, it } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import {
  Adam,
  freeze,
  loadWeights,
  meanSquaredError,
  readCheckpoint,
  Trainer,
  useRuntime,
  weightState,
} from '../src/index.ts';

const data = [
  { x: { data: Float32Array.of(1, 2, 3, 5), shape: [2, 2] }, y: { data: Float32Array.of(1, 0), shape: [2, 1] } },
];

async function build(dir, seed = 0) {
  const { tf } = await useRuntime({ device: 'cpu', threads: 1, seed });
  const base = tf.layers.dense({ name: 'base', units: 3, inputShape: [2] });
  const rest = [tf.layers.batchNormalization({ name: 'norm' }), tf.layers.dense({ name: 'head', units: 1 })];
  const model = tf.sequential({ layers: [base, ...rest] });
  freeze(base);
  const checkpoint = { dir, resume: true, omitFrozen: true };
  const trainer = new Trainer({ model, optimizer: new Adam(), loss: meanSquaredError(), checkpoint, progress: false });
  return { model, trainer };
}

describe('a checkpoint with omitFrozen', () => {
  it('holds hashes of the base, resumes exactly on it, and refuses another', async () => {
    const dir = scratchDir();
    const first = await build(dir);
    await first.trainer.fit(data, { maxEpochs: 2 });
    const saved = (await readCheckpoint(dir)).state.model;
    expect(Object.keys(saved).filter((name) => /base|moving/.test(name))).toEqual([
      'base/kernel#hash',
      'base/bias#hash',
      'norm/moving_mean',
      'norm/moving_variance',
    ]);
    expect(await first.trainer.test(data, { checkpoint: 'last' })).toEqual(await first.trainer.test(data));

    const loaded = await build(scratchDir());
    loadWeights(weightState(loaded.model), saved);
    expect(weightState(loaded.model).stateDict()).toEqual(weightState(first.model).stateDict());

    const other = await build(dir, 1);
    const refusal = 'base/kernel was left out as frozen, and differs';
    await expect(other.trainer.fit(data, { maxEpochs: 4 })).rejects.toThrow(refusal);
    expect(() => loadWeights(weightState(other.model), saved, { matchingOnly: true })).toThrow(refusal);

    const [resumed, unbroken] = [await build(dir), await build(scratchDir())];
    for (const { trainer } of [resumed, unbroken]) await trainer.fit(data, { maxEpochs: 4 });
    expect(weightState(resumed.model).stateDict()).toEqual(weightState(unbroken.model).stateDict());
  });

  it('keeps the hash that saved files hold', async () => {
    const { tf } = await useRuntime({ device: 'cpu', threads: 1 });
    const state = weightState({ w: tf.variable(tf.tensor([1, -2, 0.5]), false) }, { omitFrozen: true });
    expect([...state.stateDict()['w#hash'].data]).toMatchInlineSnapshot(`
      [
        438722799,
        -1879385740,
        -1310977395,
        -599031080,
      ]
    `);
  });
});
