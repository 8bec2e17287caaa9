import { getCommunicator } from '@x/distributed';
import { Engine, Events, type EngineData, type EngineScope, type EngineStep } from '@x/events';
import { rateFieldOf } from '@x/options';
import { readLoss } from './read-loss.ts';
import { checkStatefuls, isStateful, type Stateful } from './stateful.ts';
import { checkInteger, checkOptions, checkPositive } from './values.ts';

export interface FindLearningRateOptions<Batch = unknown, Output = unknown> {
  /** The training step, as an Engine takes it. */
  step: EngineStep<Batch, Output>;
  /** The batches, iterated again if they run out. A loader with a state dict gets its position back. */
  data: EngineData<Batch>;
  /** Its rate is swept and then put back, as is its state if it has a state dict. */
  optimizer: { lr: number } | { learningRate: number };
  /** Everything else that the step changes, by name: the model, above all. */
  restore: Readonly<Record<string, Stateful>>;
  /** The first rate, 1e-7 by default. */
  startRate?: number;
  /** The last rate, 10 by default. */
  endRate?: number;
  /** The number of rates to try, evenly spaced on a log scale. 100 by default. */
  steps?: number;
  /** The weight of the past in the loss's moving average, from 0 to below 1. 0.9 by default. */
  smoothing?: number;
  /** Stop when the smoothed loss reaches this many times its lowest value. 4 by default. */
  divergence?: number;
  /** Reads the loss from the step's output. By default the output is the loss, or has it as `loss`. */
  getLoss?: (output: Output) => number;
  /** Frees what the step allocates, as in an Engine. */
  scope?: EngineScope;
}

/** The sweep, up to where the loss diverged. */
export interface LearningRateSweep {
  rates: number[];
  losses: number[];
  smoothedLosses: number[];
  /** The rate at which the smoothed loss fell fastest, or undefined if it never fell. */
  suggestion: number | undefined;
}

function meanOverRanks(value: number): number {
  const communicator = getCommunicator();
  const values = Float64Array.of(value);
  communicator.allReduce(values);
  return values[0]! / communicator.worldSize;
}

function suggest(rates: readonly number[], losses: readonly number[]): number | undefined {
  const lowest = losses.reduce((best, loss, index) => (loss < losses[best]! ? index : best), 0);
  // Slopes over a few points ride out batch noise, and the average is still unsettled in the first tenth.
  const reach = Math.ceil(losses.length / 30);
  let steepest: { rate?: number; drop: number } = { drop: 0 };
  for (let i = Math.floor(losses.length / 10) + reach; i <= lowest && i + reach < losses.length; i++) {
    const drop = losses[i - reach]! - losses[i + reach]!;
    if (drop > steepest.drop && drop > 1e-9 * Math.abs(losses[i]!)) steepest = { rate: rates[i], drop };
  }
  return steepest.rate;
}

/** Trains briefly at a rising rate and records the loss. Afterwards all is as it was, also if the step throws. */
export async function findLearningRate<Batch, Output>(
  options: FindLearningRateOptions<Batch, Output>,
): Promise<LearningRateSweep> {
  const tuning = 'startRate endRate steps smoothing divergence';
  checkOptions('findLearningRate', options, `step data optimizer restore ${tuning} getLoss scope`);
  const { step, data, optimizer, restore, getLoss, scope } = options;
  const { startRate = 1e-7, endRate = 10, steps = 100, smoothing = 0.9, divergence = 4 } = options;
  const field = rateFieldOf(optimizer);
  if (!field) throw new TypeError('optimizer must have a numeric learningRate or lr.');
  const holder = optimizer as Record<typeof field, number> & { setLearningRate?(lr: number): void };
  const setRate = (lr: number): void => {
    // TensorFlow.js's SGD and momentum optimizers cache their rate, and ignore a plain assignment.
    holder.setLearningRate?.(lr);
    holder[field] = lr;
  };
  checkStatefuls('restore', restore);
  checkPositive('startRate', startRate);
  checkInteger('steps', steps, 2);
  if (!(endRate > startRate && endRate < Infinity)) throw new RangeError('endRate must be finite and above startRate.');
  if (!(smoothing >= 0 && smoothing < 1)) throw new RangeError(`smoothing must be from 0 to below 1: ${smoothing}.`);
  if (!(divergence > 1)) throw new RangeError(`divergence must be above 1, but is ${divergence}.`);

  const rates: number[] = [];
  const losses: number[] = [];
  const smoothedLosses: number[] = [];
  let average = 0;
  let lowest = Infinity;
  const engine = new Engine(step, { scope });
  engine.on(Events.ITERATION_STARTED, ({ state }) => {
    setRate(startRate * (endRate / startRate) ** ((state.iteration - 1) / (steps - 1)));
  });
  engine.on(Events.ITERATION_COMPLETED, ({ state }) => {
    const loss = meanOverRanks(readLoss(state.output, getLoss));
    if (!Number.isFinite(loss)) return engine.terminate();
    average = smoothing * average + (1 - smoothing) * loss;
    const smoothed = average / (1 - smoothing ** state.iteration);
    rates.push(holder[field]);
    losses.push(loss);
    smoothedLosses.push(smoothed);
    lowest = Math.min(lowest, smoothed);
    if (smoothed - lowest > (divergence - 1) * Math.abs(lowest)) engine.terminate();
  });

  const rateBefore = holder[field];
  const parts = [...new Set<unknown>([...Object.values(restore), optimizer, data])].filter(isStateful);
  for (const part of parts) await part.beforeStateDict?.();
  const saved = parts.map((part) => structuredClone(part.stateDict()));
  try {
    await engine.run(data, { epochLength: steps });
  } finally {
    for (const [index, part] of parts.entries()) await part.loadStateDict(saved[index]);
    setRate(rateBefore);
  }
  return { rates, losses, smoothedLosses, suggestion: suggest(rates, smoothedLosses) };
}
