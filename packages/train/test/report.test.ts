import { basename, join } from 'node:path';
import { ReportLogger, Trainer, TrainerEvents } from '@x/train';
import { expect, test } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { runsOf } from '../../logger/test/report/support.ts';
import { inBrowser } from '../../logger/test/report/tab.ts';
import { Points, toy } from './toy.ts';

const BATCHES = [1, 2, 3, 4, 5];

/** A Trainer whose step gives `lossAt` of its iteration. */
async function reporting(dir, lossAt, options = {}) {
  const file = join(dir, 'report.html');
  const { model } = await toy();
  const step = (engine) => ({ loss: lossAt(engine.state.iteration, engine) });
  return {
    file,
    trainer: new Trainer({ model, step, progress: false, loggers: [new ReportLogger({ file })], ...options }),
  };
}

/** Lowest in the second epoch. */
const valley = (iteration) => Math.abs(Math.ceil(iteration / 5) - 2) + 0.5;
const monitor = 'train/epoch_loss';

function throwAtSeven(iteration) {
  if (iteration === 7) throw new TypeError('<b>no</b> label');
  return 1;
}

inBrowser("a Trainer's report", (tab) => {
  test.each([
    ['threw', throwAtSeven, {}, 'failed', 'Ended at step 7. TypeError: <b>no</b> label'],
    [
      'diverged',
      (i) => (i < 8 ? 1 : NaN),
      {},
      'failed',
      'Ended at step 8. Error: Training diverged to NaN or Infinity at iteration 8.',
    ],
    [
      'stopped early',
      valley,
      { earlyStopping: { monitor, patience: 2 } },
      'success',
      'Ended at step 20. Stopped early: train/epoch_loss did not improve 2 times in a row.',
    ],
    [
      'ran out of time',
      valley,
      { timeLimit: { seconds: 1e-9 } },
      'aborted',
      'Ended at step 1. It reached its time limit.',
    ],
    [
      'was terminated',
      (i, engine) => (i === 3 && engine.terminate(), 1),
      {},
      'success',
      'Ended at step 3. The program called terminate().',
    ],
  ])('gives the reason and the step of a run that %s', async (_, lossAt, options, status, ending) => {
    const { file, trainer } = await reporting(scratchDir(), lossAt, options);
    await trainer.fit(BATCHES, { maxEpochs: 9 }).catch(() => {});
    await tab.open(file);
    expect(await tab.texts('.status, .ending')).toEqual([status, ending]);
  });

  test('names the best epoch and its checkpoint', async () => {
    const dir = scratchDir();
    const { file, trainer } = await reporting(dir, valley, {
      checkpoint: { dir: join(dir, 'saved'), monitor, keepLast: 0 },
    });
    await trainer.fit(BATCHES, { maxEpochs: 4 });
    await tab.open(file);
    const checkpoint = join('saved', basename(trainer.checkpoint.best[0].file));
    expect(await tab.texts('.ending, .best-result')).toEqual([
      `Best ${monitor} 0.5 in epoch 2, at step 10 ${checkpoint}`,
    ]);
  });
});

test.each([1, 2, 3])('the best result is that of an unbroken run, after a resume at epoch %i', async (stopAfter) => {
  const dir = scratchDir();
  for (const maxEpochs of [stopAfter, 4]) {
    const { trainer } = await reporting(dir, valley, { checkpoint: { dir, monitor, resume: true } });
    await trainer.fit(BATCHES, { maxEpochs });
  }
  const checkpoint = expect.stringMatching(/^checkpoint-\d+-iteration-10\./);
  expect(runsOf(join(dir, 'report.html'))[0].best).toEqual({
    metric: monitor,
    value: 0.5,
    step: 10,
    epoch: 2,
    checkpoint,
  });
});

test("early stopping's best is reported, from a validation within an epoch, and its reason outlasts a test", async () => {
  const file = join(scratchDir(), 'report.html');
  const earlyStopping = { monitor: 'val/score', mode: 'max', patience: 1 };
  const options = { earlyStopping, validateEvery: { iterations: 3 }, loggers: [new ReportLogger({ file })] };
  const trainer = new Trainer({ ...(await toy()), ...options });
  trainer.on(
    TrainerEvents.VALIDATION_COMPLETED,
    ({ state }) => void (state.metrics['val/score'] = -Math.abs(state.iteration - 7)),
  );
  await trainer.fit(new Points(), { maxEpochs: 9 });
  await trainer.test(new Points());
  expect(runsOf(file)[0]).toMatchObject({
    best: { metric: 'val/score', value: -1, step: 6, epoch: 2 },
    progress: { status: 'success', endStep: 9, reason: expect.stringContaining('Stopped early') },
  });
});

test('a best result has its own step and file, though that is still being written', async () => {
  const [dir, bytes] = [scratchDir(), new Uint8Array(33e6)];
  const state = { large: { givesCopies: true, stateDict: () => bytes, loadStateDict() {} } };
  const { file, trainer } = await reporting(dir, valley, { state, checkpoint: { dir, monitor, keepLast: 0 } });
  await trainer.fit(BATCHES, { maxEpochs: 2 });
  expect(runsOf(file)[0].best).toMatchObject({ step: 10, epoch: 2, checkpoint: basename(trainer.checkpoint.last) });
});
