import { join } from 'node:path';
import { connect, CsvLogger, Ema, Events, ReportLogger, TensorBoardLogger, Trainer, useRuntime } from '@x/train';
import type { DataModule, NdArray, Trial, TrialOutcome } from '@x/train';
import { writeConfig } from './config.ts';
import type { RunFlags } from './flags.ts';
import { chooseFolder, writeOutputs } from './run-folder.ts';
import { settingsGuard } from './settings.ts';
import type { Task } from './task.ts';

/** Fits a task's model, tests it, and fills the run's folder. A sweep's trial may stop short of that. */
export async function train(task: Task, flags: RunFlags, trial?: Trial): Promise<TrialOutcome> {
  const job = connect();
  const data: DataModule = task.Data.fromArgs({ ...flags });
  await data.prepareData();
  await data.setup('fit');
  const out = chooseFolder(task.name, flags);

  const wish = { device: flags.device, executor: flags.executor, seed: flags.seed, threads: flags.threads };
  const { tf, backend, executor, device } = await useRuntime({ ...wish, precision: flags.precision });
  const { omitFrozen, example, finish, pretrained, prepare, files, ...recipe } = await task.build({ tf, data, flags });
  const { model } = recipe;
  const { epochs, lr, dropout, accumulate, ema, seed, compile } = flags;
  const trainer = new Trainer({
    ...recipe,
    accumulate,
    compile,
    ema: ema === undefined ? undefined : new Ema(model, { decay: ema }),
    hyperparams: { task: task.name, epochs, lr, dropout, accumulate, ema, seed, ...trial?.params },
    loggers: [
      new CsvLogger({ dir: out, name: '', version: '', overwrite: true }),
      new TensorBoardLogger({ dir: out, name: '', version: 'tensorboard', overwrite: true }),
      new ReportLogger({ file: join(out, 'report.html'), title: task.name }),
    ],
    checkpoint: {
      dir: join(out, 'checkpoints'),
      everyIterations: flags.checkpointEvery,
      monitor: data.valDataloader() ? 'val/loss' : undefined,
      resume: flags.resume,
      omitFrozen,
    },
    state: { settings: settingsGuard(task, flags) },
  });
  if (job.rank === 0) trainer.on(Events.STARTED, () => writeConfig(out, task.name, flags));
  prepare?.(trainer);
  const maxEpochs = trial?.epochs ?? epochs;
  const { iteration, epoch, status, metrics: scores } = await trainer.fit(data, { maxEpochs, signal: trial?.signal });
  // The scores are the last epoch's, as are the weights that are tested and saved below.
  const outcome = { metrics: scores, checkpoint: trainer.checkpoint!.last };
  if (maxEpochs < epochs) return outcome;

  const { results, test } = await testOn(trainer, data);
  if (job.rank > 0) return outcome;

  const metrics = Object.fromEntries(Object.entries(results).filter(([, value]) => typeof value === 'number'));
  const kept = `${ema === undefined ? 'those' : 'the averages'} after the last epoch, ${epoch}`;
  const weights = `The weights that were ${test > 0 ? 'tested and saved' : 'saved'} are ${kept}.`;
  const samples = { train: samplesIn(data.trainDataloader()), val: samplesIn(data.valDataloader()), test };
  const compiled = trainer.isCompiled;
  const summary = {
    backend,
    executor,
    device,
    compiled,
    worldSize: job.worldSize,
    iterations: iteration,
    samples,
    metrics,
  };
  try {
    await writeOutputs(out, { model: finish?.() ?? model, example, pretrained, files }, summary);
    for (const [name, value] of Object.entries(metrics)) console.log(`${name}: ${Number(value).toFixed(4)}`);
    console.log(weights);
    console.log(
      `Executor: ${executor ?? 'none'}, on ${device}, ${compiled ? 'compiled' : 'not compiled'}. The run is in ${out}.`,
    );
    await task.afterTraining?.({ tf, data, flags, model, out });
  } catch (error) {
    // The logs already say that the training succeeded, but the run has not.
    await trainer.logger.finalize('failed', { reason: (error as Error).message });
    throw error;
  }
  await trainer.logger.finalize(status, { weights });
  return outcome;
}

/** The results on the test data, if there is any, and its count of samples. */
async function testOn(trainer: Trainer, data: DataModule): Promise<{ results: object; test: number }> {
  const loader = data.testDataloader();
  if (!loader) return { results: {}, test: 0 };
  const known = samplesIn(loader);
  if (known !== null) return { results: await trainer.test(data), test: known };
  let tested = 0;
  trainer.evaluator.on(
    Events.ITERATION_COMPLETED,
    ({ state }) => (tested += (state.output.targets as NdArray).shape[0]!),
  );
  const results = await trainer.test(data);
  return {
    results,
    test: connect()
      .allGather(tested)
      .reduce((sum, count) => sum + count),
  };
}

function samplesIn(loader: object = { numSamples: 0 }): number | null {
  return (loader as { numSamples?: number }).numSamples ?? null;
}
