import { Events, type Engine } from '@x/events';
import type { Logger } from '@x/logger';
import { ConfusionMatrix, Mean } from '@x/metrics';
import type { Results } from './evaluation.ts';
import type { AnyTrainerOptions } from './trainer-options.ts';
import type { StepResult, TrainingStep } from './training-step.ts';

/** Logs the step's numbers and each epoch's mean loss. Gives that mean, for checkpoints to hold. */
export function attachLogging(
  engine: Engine<unknown, StepResult>,
  logger: Logger,
  { optimizer }: TrainingStep,
  { logEvery = 1, loggers = [] }: AnyTrainerOptions,
): Mean {
  const epochLoss = new Mean();
  const isHeard = loggers.length > 0;
  engine.on(Events.EPOCH_STARTED, function resetEpochLoss({ state }) {
    if (state.epochIteration === 0) epochLoss.reset();
  });
  engine.on(Events.ITERATION_COMPLETED, function logStep({ state: { output, iteration } }) {
    if (typeof output?.loss !== 'number') throw new TypeError('The step must return { loss }, with a number.');
    epochLoss.update(output.loss, output.weight);
    if (!isHeard || iteration % logEvery !== 0) return;
    const row: Record<string, number> = {};
    for (const [name, value] of Object.entries(output)) {
      if (typeof value === 'number' && name !== 'weight') row[`train/${name}`] = value;
    }
    if (optimizer) row.lr = (optimizer as { learningRate: number }).learningRate;
    return logger.logMetrics(row, iteration);
  });
  engine.on(Events.EPOCH_COMPLETED, function logEpoch({ state }) {
    const loss = (state.metrics['train/epoch_loss'] = epochLoss.compute());
    return logger.logMetrics({ epoch: state.epoch, 'train/epoch_loss': loss }, state.iteration);
  });
  return epochLoss;
}

/** Logs an evaluation's numbers and confusion matrices. */
export async function logResults(
  logger: Logger,
  results: Results,
  step: number,
  { metrics = {}, classNames }: AnyTrainerOptions,
): Promise<void> {
  const numbers = Object.entries(results).filter((entry): entry is [string, number] => typeof entry[1] === 'number');
  await logger.logMetrics(Object.fromEntries(numbers), step);
  for (const [name, value] of Object.entries(results)) {
    if (!(metrics[name.replace(/^\w+\/(\d+\/)?/, '')] instanceof ConfusionMatrix)) continue;
    await logger.logConfusionMatrix(name, value as number[][], { step, labels: classNames });
  }
}
