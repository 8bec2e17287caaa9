import type * as tf from '@tensorflow/tfjs';
import { splitTensors } from '../compile/tensor-tree.ts';
import { inspecting } from '../losses/inspection.ts';
import { checkedLoss } from '../models/objective.ts';
import { rowsOf } from './batch.ts';
import type { Term } from './mean-loss.ts';
import { warnOnce, type Warn } from './warn-once.ts';

/** A batch's loss, and whatever else the step reports. */
export interface Measured extends Term {
  /** What the loss is the sum of, if those means have different denominators. */
  terms?: Term[] | undefined;
  extras?: object;
}

export interface StockForm {
  key: unknown[];
  columns: unknown[];
}

/** What a step computes of a batch. */
export interface Task<Selected = unknown> {
  /** The arrays that are needed. */
  select(batch: never): Selected;
  rowsOf(batch: Selected): number;
  /** Takes those arrays as tensors. */
  measure(batch: unknown): Measured;
  /** If `measure` runs none of the user's code on this batch: its columns in order, and all else that decides what it does. */
  stockFormOf?(batch: Selected): StockForm | undefined;
}

/** A loss that is any function of the batch. */
export function objectiveTask(objective: (batch: never) => tf.Scalar): Task {
  if (typeof objective !== 'function') throw new TypeError('objective must be a function of a batch.');
  const inspect = inspector(warnOnce(objective));
  return {
    select: (batch) => batch,
    rowsOf,
    measure(batch) {
      const weight = rowsOf(batch);
      return { loss: inspect(batch, weight, () => checkedLoss(objective(batch as never))), weight };
    },
  };
}

/** Inspects a step's first batches, up to the first with two rows, in which a broadcast shows. */
export function inspector(warn: Warn): <Result>(targets: unknown, rows: number, run: () => Result) => Result {
  let batchesLeft = 4;
  return (targets, rows, run) => {
    if (batchesLeft === 0) return run();
    batchesLeft = rows > 1 ? 0 : batchesLeft - 1;
    return inspecting(splitTensors(targets).tensors, warn, run);
  };
}
