import type { DataModule } from '@x/datamodule';
import { getCommunicator } from '@x/distributed';
import { Events, type AnyEngine, type Engine } from '@x/events';
import type { Stateful } from '@x/handlers';
import type { LoggedModel, Logger } from '@x/logger';
import { ConfusionMatrix, Mean } from '@x/metrics';
import { inspect } from '@x/platform';
import { takeLoggedValues } from '@x/tfjs-backend';
import type { LearningRates } from './learning-rate.ts';
import { listMetrics, MetricSet } from './metric-set.ts';
import type { Results } from './results.ts';
import type { StepLimit } from './step-limit.ts';
import type { AnyTrainerOptions, EvaluationOutput } from './trainer-options.ts';
import type { StepResult } from './training-step.ts';

/** Logs the step's numbers, and each epoch's mean loss and metrics. Gives those, for checkpoints to hold. */
export function attachLogging(
  engine: Engine<unknown, StepResult>,
  logger: Logger,
  rates: LearningRates,
  limit: StepLimit,
  options: AnyTrainerOptions,
): { epochLoss: Mean; trainMetrics: Stateful | undefined } {
  const { logEvery = 1, loggers = [] } = options;
  const [epochLoss, metrics] = [new Mean(), options.trainMetrics && new MetricSet(options.trainMetrics)];
  const isHeard = loggers.length > 0;
  const publishEpoch = (): Results => {
    const own = Object.entries({ epoch_loss: epochLoss.compute(), ...metrics?.compute() });
    const results = Object.fromEntries(own.map(([name, value]) => [`train/${name}`, value]));
    Object.assign(engine.state.metrics, results);
    return results;
  };
  engine.on(Events.EPOCH_STARTED, function resetEpochLoss({ state }) {
    if (state.epochIteration === 0) for (const part of [epochLoss, metrics]) part?.reset();
  });
  engine.on(Events.ITERATION_COMPLETED, function logStep({ state: { output, iteration } }) {
    if (typeof output?.loss !== 'number') throw new TypeError('The step must return { loss }, with a number.');
    epochLoss.update(output.loss, output.weight);
    metrics?.update(output as Partial<EvaluationOutput>);
    const logged = takeLoggedValues(engine);
    if (!isHeard || iteration % logEvery !== 0) return;
    const row = numbersOf(output, logged);
    rates.addTo(row);
    return logger.logMetrics(row, iteration);
  });
  engine.on(Events.EPOCH_COMPLETED, function logEpoch({ state }) {
    return logResults(logger, { epoch: state.epoch, ...publishEpoch() }, state.iteration, options);
  });
  engine.on(Events.TERMINATE, function publishCutEpoch({ state }) {
    if (limit.cutsEpoch && state.epochIteration > 0) publishEpoch();
  });
  return { epochLoss, trainMetrics: metrics && countsOfAllRanks(metrics) };
}

/** A step's numbers, under the names that they are logged by. */
function numbersOf(output: StepResult, logged: object | undefined): Record<string, number> {
  const row: Record<string, number> = {};
  const add = (name: string, value: unknown): unknown => typeof value === 'number' && (row[`train/${name}`] = value);
  const entriesOf = (part: object | undefined): [string, unknown][] =>
    part?.constructor === Object ? Object.entries(part) : [];
  const { values, outputs } = output as Partial<EvaluationOutput>;
  for (const [name, value] of Object.entries(output)) if (name !== 'weight') add(name, value);
  for (const [name, own] of entriesOf(outputs)) add(`${name}/loss`, (own as Partial<StepResult> | undefined)?.loss);
  for (const [name, value] of [...entriesOf(logged), ...entriesOf(values)]) add(name, value);
  return row;
}

/** The saved ranks' counts are dealt out among the ranks there are now. */
function countsOfAllRanks(metrics: MetricSet): Stateful<ReturnType<MetricSet['counts']>[]> {
  return {
    stateDict: () => getCommunicator().allGather(metrics.counts()),
    loadStateDict(saved) {
      const { rank, worldSize } = getCommunicator();
      metrics.reset();
      for (const counts of saved.filter((_, savedRank) => savedRank % worldSize === rank)) metrics.merge(counts);
    },
  };
}

/** Logs an evaluation's or an epoch's numbers and confusion matrices. */
export async function logResults(
  logger: Logger,
  results: Results,
  step: number,
  { metrics, trainMetrics, classNames }: AnyTrainerOptions,
): Promise<void> {
  const numbers = Object.entries(results).filter((entry): entry is [string, number] => typeof entry[1] === 'number');
  await logger.logMetrics(Object.fromEntries(numbers), step);
  for (const [name, value] of Object.entries(results)) {
    const own = name.replace(/^\w+\/(\d+\/)?/, '');
    const found = listMetrics(name.startsWith('train/') ? trainMetrics : metrics).find((entry) => entry.name === own);
    if (!(found?.metric instanceof ConfusionMatrix)) continue;
    const labels = Array.isArray(classNames) ? classNames : (classNames as Record<string, string[]>)?.[found.output!];
    await logger.logConfusionMatrix(name, value as number[][], { step, labels });
  }
}

export async function describeRun(
  logger: Logger,
  engine: AnyEngine,
  module: DataModule | undefined,
  { model, hyperparams }: AnyTrainerOptions,
): Promise<void> {
  const all = { ...module?.options, ...hyperparams };
  if (Object.keys(all).length > 0) await logger.logHyperparams(all);
  const describesItself = typeof (model as Partial<LoggedModel>).toJSON === 'function';
  if (describesItself && engine.state.iteration === 0) await logger.logGraph(model as LoggedModel);
}

/** Throws `error`, since the run's own matters more than one from its loggers. */
export async function failLoggers(logger: Logger, engine: AnyEngine, error: unknown): Promise<never> {
  try {
    await logger.finalize('failed', {
      reason: error instanceof Error ? String(error) : inspect(error),
      step: engine.state.iteration,
    });
  } catch (loggerError) {
    engine.logger.warn(`The loggers could not be finalized: ${loggerError}`);
  }
  throw error;
}
