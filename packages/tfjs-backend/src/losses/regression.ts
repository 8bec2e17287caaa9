import * as tf from '@tensorflow/tfjs';
import { checkLossOptions, elementwiseLoss } from './define-loss.ts';
import type { LossOf, LossOptions, Reduction } from './loss.ts';

/** The options of `huber`. */
export interface HuberOptions<Kind extends Reduction = 'mean'> extends LossOptions<Kind> {
  /** The error at which the loss turns from a square into a line. 1 by default. */
  delta?: number;
}

/** The squared error, averaged over all elements. Targets `[n]` go with predictions `[n, 1]`; nothing is broadcast. */
export function meanSquaredError<Kind extends Reduction = 'mean'>(options: LossOptions<Kind> = {}): LossOf<Kind> {
  return errorLoss('meanSquaredError', options, tf.square);
}

/** The L1 loss: the size of the error, averaged over all elements. */
export function meanAbsoluteError<Kind extends Reduction = 'mean'>(options: LossOptions<Kind> = {}): LossOf<Kind> {
  return errorLoss('meanAbsoluteError', options, tf.abs);
}

/** Half the squared error up to `delta`, and a straight line beyond, so that outliers pull less. */
export function huber<Kind extends Reduction = 'mean'>(options: HuberOptions<Kind> = {}): LossOf<Kind> {
  const { delta = 1 } = options;
  if (!(delta > 0 && delta < Infinity)) throw new RangeError(`huber: delta must be above 0, not ${delta}.`);
  const cost = (error: tf.Tensor): tf.Tensor => {
    const slope = tf.clipByValue(error, -delta, delta);
    return tf.mul(slope, tf.sub(error, tf.mul(slope, 0.5)));
  };
  return errorLoss('huber', options, cost, ['delta']);
}

function errorLoss<Kind extends Reduction>(
  name: string,
  options: LossOptions<Kind>,
  cost: (error: tf.Tensor) => tf.Tensor,
  known?: string[],
): LossOf<Kind> {
  checkLossOptions(name, options, known);
  return elementwiseLoss(options, { name }, (predictions, targets) => cost(tf.sub(predictions, targets)));
}
