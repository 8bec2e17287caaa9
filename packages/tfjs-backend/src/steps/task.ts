import type * as tf from '@tensorflow/tfjs';
import { withMode } from '@x/tfjs-patches/internal';
import { watchingForward } from '../compile/watch-forward.ts';
import { splitTensors } from '../compile/tensor-tree.ts';
import { refusingBroadcasts } from '../losses/inspection.ts';
import { withLossCalls } from '../losses/loss-calls.ts';
import { partsOf } from '../models/model-parts.ts';
import type { Weights } from '../models/model.ts';
import { checkedLoss } from '../models/objective.ts';
import { isByName, rowsOf } from './batch.ts';
import type { Term } from './mean-loss.ts';

/** A batch's loss, and whatever else the step reports. */
export interface Measured extends Term {
  /** The terms that add up to the loss, if their means have different denominators. */
  terms?: Term[] | undefined;
  extras?: object;
}

/**
 * Describes a step that runs none of the user's code: its cache key, and the batch's arrays in the order in which they
 * are fed.
 */
export interface StockForm {
  key: unknown[];
  columns: unknown[];
}

/** A task says how a step gets a loss from a batch. */
export interface Task<Selected = unknown> {
  /** Picks the arrays that the task needs out of a batch. */
  select(batch: never): Selected;
  rowsOf(batch: Selected): number;
  /** Computes the loss from the arrays that `select` picked, which it is given as tensors. */
  measure(batch: unknown): Measured;
  /** Gives what is needed to skip `measure` on this batch, or undefined if it would run any of the user's code. */
  stockFormOf?(batch: Selected): StockForm | undefined;
}

/** Makes the task for a loss that is any function of the batch. Other models that it calls run in inference mode. */
export function objectiveTask(objective: (batch: never) => tf.Scalar, model: Weights, training: boolean): Task {
  if (typeof objective !== 'function') throw new TypeError('objective must be a function of a batch.');
  const inspect = inspector();
  const isOutsider = (part: object): boolean => {
    const [{ variables }, own] = [partsOf(part as Weights), partsOf(model)];
    return variables.size > 0 && ![...variables.values()].some((variable) => own.has(variable));
  };
  return {
    select: (batch) => batch,
    rowsOf,
    measure(batch) {
      const rows = rowsOf(batch);
      const run = (): tf.Scalar => withMode({ training, isOutsider }, () => usingSampleWeight(objective, batch));
      const { result, final } = inspect(batch, rows, () => withLossCalls(run, rows, true));
      return { loss: checkedLoss(result), weight: final?.weight ?? rows, isSum: final?.isSum };
    },
  };
}

/** Calls an objective, and throws if the batch has sample weights that it never looks at. */
function usingSampleWeight(objective: (batch: never) => tf.Scalar, batch: unknown): tf.Scalar {
  const { sampleWeight } = isByName(batch) ? (batch as { sampleWeight?: unknown }) : {};
  if (!sampleWeight) return objective(batch as never);
  let isRead = false;
  const watched = {
    ...(batch as object),
    get sampleWeight() {
      isRead = true;
      return sampleWeight;
    },
  };
  const loss = objective(watched as never);
  if (isRead) return loss;
  throw new TypeError(
    'The batch has a sampleWeight, but the objective does not read it. Pass it to the loss, as in loss(p, y, sampleWeight).',
  );
}

/**
 * Makes a function that runs a model and its loss, and refuses accidental broadcasts of the targets. It checks only a
 * step's first batches, up to the first with two rows, since one row cannot show a broadcast.
 */
export function inspector(): <Result>(targets: unknown, rows: number, run: () => Result) => Result {
  let batchesLeft = 4;
  return (targets, rows, run) => {
    if (batchesLeft === 0) return watchingForward(run);
    const result = refusingBroadcasts(splitTensors(targets).tensors, () => watchingForward(run));
    batchesLeft = rows > 1 ? 0 : batchesLeft - 1;
    return result;
  };
}
