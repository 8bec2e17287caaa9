import * as tf from '@tensorflow/tfjs';
import { checkLossOptions, elementwiseLoss } from './define-loss.ts';
import type { LossOf, LossOptions, Reduction } from './loss.ts';
import { probabilities } from './targets.ts';

/** The options of `binaryCrossEntropy`. */
export interface BinaryCrossEntropyOptions<Kind extends Reduction = 'mean'> extends LossOptions<Kind> {
  /** How much a positive target counts against a negative one: a number, or one for each output. 1 by default. */
  posWeight?: number | readonly number[];
}

/** Binary cross-entropy of logits and targets from 0 to 1, averaged over all elements. */
export function binaryCrossEntropy<Kind extends Reduction = 'mean'>(
  options: BinaryCrossEntropyOptions<Kind> = {},
): LossOf<Kind> {
  checkLossOptions('binaryCrossEntropy', options, ['posWeight']);
  const { posWeight } = options;
  const weights = posWeight === undefined ? undefined : [posWeight].flat();
  if (weights && !(weights.length > 0 && weights.every((weight) => Number.isFinite(weight) && weight >= 0))) {
    throw new RangeError(`binaryCrossEntropy: posWeight must be finite and not negative, not ${posWeight}.`);
  }
  return elementwiseLoss(options, { name: 'binaryCrossEntropy', activation: 'sigmoid' }, (logits, targets) => {
    const outputs = logits.rank > 1 ? logits.shape.at(-1) : 1;
    if (weights && weights.length !== 1 && weights.length !== outputs) {
      throw new Error(
        `binaryCrossEntropy has ${weights.length} values of posWeight, but the model has ${outputs} outputs.`,
      );
    }
    const positive = probabilities('binaryCrossEntropy', targets);
    // Two softplus terms are used, because softplus(x) - x * t loses its precision on confident, correct predictions.
    const missed = tf.mul(weights ? tf.mul(positive, weights) : positive, tf.softplus(tf.neg(logits)));
    return tf.add(missed, tf.mul(tf.sub(1, positive), tf.softplus(logits)));
  });
}
