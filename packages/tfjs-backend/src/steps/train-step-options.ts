import type * as tf from '@tensorflow/tfjs';
import { checkOptionNames } from '@x/options';
import type { TensorsOf } from '../data/convert.ts';
import type { Losses } from '../losses/loss.ts';
import type { AnyModel, Weights } from '../models/model.ts';
import type { Ema } from '../optimizers/ema.ts';
import { sourcesOf, type Optimizer } from '../optimizers/optimizer.ts';
import type { StepOptions } from './step-graphs.ts';

/** How a train step turns gradients into new weights. */
export interface UpdateOptions extends StepOptions {
  optimizer: Optimizer | tf.Optimizer;
  /** The largest global L2 norm of the gradients. `Infinity` only reports the norm. */
  clipNorm?: number;
  /** The largest size of any one element of a gradient. */
  clipValue?: number;
  /** The number of batches in an update, each weighted by its rows. An epoch's last may have fewer. Default 1. */
  accumulate?: number;
  /** An average of the weights to move after each update. */
  ema?: Ema;
}

/** The options of a train step that compares a model's outputs with the targets of a batch. */
export interface SupervisedStepOptions extends UpdateOptions {
  model: AnyModel;
  /** One loss, or one for each output, by position or by name. */
  loss: Losses;
  /** What each output's loss is multiplied by in the sum that is trained on. Default 1. */
  lossWeights?: readonly number[] | Readonly<Record<string, number>>;
  /** Whether to give the batch's predictions and targets too, for metrics on the training data. Default false. */
  withPredictions?: boolean;
}

/** The options of a train step whose loss is any function of the batch. */
export interface ObjectiveStepOptions<Batch> extends UpdateOptions {
  /** The model or the variables to train. The objective may use other models too. */
  model: Weights;
  /** The function that computes the mean loss of a batch. */
  objective: (batch: TensorsOf<Batch>) => tf.Scalar;
}

const UPDATE_OPTIONS = ['model', 'optimizer', 'clipNorm', 'clipValue', 'accumulate', 'ema', 'compile'];
const SUPERVISED_OPTIONS = [...UPDATE_OPTIONS, 'loss', 'lossWeights', 'withPredictions'];

/**
 * Checks the options of an evaluation or prediction step. A train step's options are allowed, so that one object can
 * serve all three.
 */
export function checkStepOptions(owner: string, options: object, known: string[]): void {
  const others = Object.entries(options).filter(([name]) => !SUPERVISED_OPTIONS.includes(name));
  checkOptionNames(owner, Object.fromEntries(others), known);
}

export function checkUpdateOptions(options: UpdateOptions): void {
  const { clipNorm, clipValue, accumulate = 1 } = options;
  if ('objective' in options)
    checkOptionNames('createTrainStep with an objective', options, [...UPDATE_OPTIONS, 'objective']);
  else checkOptionNames('createTrainStep', options, [...SUPERVISED_OPTIONS, 'objective']);
  for (const [name, value] of Object.entries({ clipNorm, clipValue })) {
    if (value !== undefined && !(value > 0)) throw new RangeError(`${name} must be above 0, not ${value}.`);
  }
  if (!Number.isInteger(accumulate) || accumulate < 1) {
    throw new RangeError(`accumulate must be a positive integer, not ${accumulate}.`);
  }
}

/** Throws if a parameter group matches no variable, since its pattern is then most likely misspelt. */
export function checkGroups(optimizer: Optimizer, variables: ReadonlyMap<string, tf.Variable>): void {
  const used = new Set([0, ...[...variables].flatMap(([name, variable]) => sourcesOf(optimizer, name, variable))]);
  const unused = optimizer.paramGroups.findIndex((_, index) => !used.has(index));
  if (unused < 0) return;
  throw new Error(
    `The optimizer's groups[${unused - 1}] gets no weight. The names are: ${[...variables.keys()].join(', ')}.`,
  );
}
