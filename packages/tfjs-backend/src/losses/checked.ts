import * as tf from '@tensorflow/tfjs';
import { graphOp, untaped } from '@x/tfjs-patches/internal';

/**
 * Gives `values` back, or throws `message` unless they equal `allowed`, which is the same values forced into their range.
 * The check is an op, so a compiled step makes it on every batch, whether or not the result is used. It has no gradient.
 */
export function checked(values: tf.Tensor, allowed: tf.Tensor, message: string): tf.Tensor {
  return untaped(() => graphOp('check', [values, tf.equal(values, allowed)], { message }));
}
