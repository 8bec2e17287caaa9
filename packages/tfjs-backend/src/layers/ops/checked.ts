import * as tf from '@tensorflow/tfjs';
import { isNative } from '../../native/binding.ts';
import { nativeOp } from '../../native/native-op.ts';

const FLOAT = { T: { type: 'float32' } } as const;

/**
 * Gives `values` back, or throws `message` unless they equal `allowed`, which is the same values forced into their range.
 * On native TensorFlow the check is made of ops, so a compiled step makes it on every batch. It has no gradient.
 */
export function checked(values: tf.Tensor, allowed: tf.Tensor, message: string): tf.Tensor {
  const valid = tf.equal(values, allowed);
  if (isNative()) {
    const marked = nativeOp('SelectV2', [valid, values, tf.scalar(NaN)], FLOAT);
    return nativeOp('CheckNumerics', marked, { ...FLOAT, message })[0]!;
  }
  if (valid.dataSync().includes(0)) throw new Error(message);
  return values.clone();
}
