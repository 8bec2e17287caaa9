import * as tf from '@tensorflow/tfjs';
import { graphOp, untaped } from '@x/tfjs-patches/internal';

/**
 * Returns `values`, or throws `message` if they differ from `allowed`, which is a copy clamped to the valid range. The
 * check is an op, so a compiled step runs it on every batch, even if its result is unused. It has no gradient.
 */
export function checked(values: tf.Tensor, allowed: tf.Tensor, message: string): tf.Tensor {
  return untaped(() => graphOp('check', [values, tf.equal(values, allowed)], { message }));
}
