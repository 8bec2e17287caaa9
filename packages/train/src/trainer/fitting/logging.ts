import type { DataModule } from '@x/datamodule';
import { getCommunicator } from '@x/distributed';
import { Events, type AnyEngine, type Engine } from '@x/events';
import type { Checkpoint, Stateful } from '@x/handlers';
import type { LoggedModel, Logger } from '@x/logger';
import { Mean } from '@x/metrics';
import { takeLoggedValues } from '@x/tfjs-backend';
import { logResults } from '../common/log-results.ts';
import { MetricSet } from '../common/metric-set.ts';
import { nothingCounts, type Results } from '../common/results.ts';
import type { AnyTrainerOptions, EvaluationOutput } from '../common/trainer-options.ts';
import type { LearningRates } from './learning-rate.ts';
import type { StepLimit } from './step-limit.ts';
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
    if (engine.state.output?.weight === 0 && Number.isNaN(epochLoss.compute()))
      throw nothingCounts(`epoch ${engine.state.epoch}`);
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

/** Logs the hyperparameters and, at the start of a run, the model. */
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

/** Offers the loggers the best checkpoint or, if nothing is monitored, the last. */
export async function logWeights(logger: Logger, checkpoint: Checkpoint | undefined): Promise<void> {
  const best = checkpoint?.best[0]?.file;
  if (best) await logger.logArtifact('best.safetensors', best);
  else if (checkpoint?.last) await logger.logArtifact('last.safetensors', checkpoint.last);
}
