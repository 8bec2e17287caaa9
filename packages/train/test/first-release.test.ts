// The fixtures are checkpoints of release 0.1, which hold no settings and no count of steps. Each was saved at iteration 8
// of a run with the options below, a rate of 0.125, and in one case a rate that halves after each epoch.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { meanSquaredError, SGD, stepLR, Trainer, useRuntime } from '@x/train';
import { expect, test, vi } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { Recorder, weightsOf } from './toy.ts';

const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
const batches = Array(5).fill({ x: { data: Float32Array.of(1), shape: [1, 1] }, y: Float32Array.of(2) });
const schedules = { plain: undefined, scheduled: stepLR({ stepSize: 1, gamma: 0.5 }) };

async function fit(name, { lr = 0.125, isResumed = true } = {}) {
  const { tf } = await useRuntime({ device: 'cpu', seed: 0, threads: 1 });
  const [dir, log] = [scratchDir(), new Recorder()];
  const fixture = new URL(`fixtures/without-settings/${name}.safetensors`, import.meta.url);
  if (isResumed) copyFileSync(fixture, join(dir, 'checkpoint-000002-iteration-8.safetensors'));
  const model = tf.sequential({ layers: [tf.layers.dense({ units: 1, inputShape: [1], kernelInitializer: 'zeros' })] });
  const trainer = new Trainer({
    ...{ model, optimizer: new SGD({ lr }), loss: meanSquaredError(), accumulate: 2, compile: false, progress: false },
    schedule: schedules[name],
    earlyStopping: { monitor: 'train/epoch_loss', patience: 9, restoreBest: true },
    loggers: [log],
    checkpoint: { dir, resume: { skip: ['logger'] } },
  });
  warn.mockClear();
  const result = await trainer.fit(batches, { maxSteps: 7 });
  const said = warn.mock.calls.flat().filter((message) => !message.includes('bit for bit'));
  return { result, weights: weightsOf(model), rate: log.column('lr').at(-1), said };
}

test.each(Object.keys(schedules))('a %s run goes on to where an unbroken one ends', async (name) => {
  expect(await fit(name)).toEqual(await fit(name, { isResumed: false }));
});

test('a new rate takes effect under a schedule, and is otherwise pointed out', async () => {
  expect(await fit('scheduled', { lr: 0.25 })).toMatchObject({
    rate: 0.0625,
    said: [expect.stringContaining('was 0.125')],
  });
  expect(await fit('plain', { lr: 0.25 })).toMatchObject({
    rate: 0.125,
    said: [expect.stringContaining('not at 0.25')],
  });
});
