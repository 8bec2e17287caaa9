import * as tf from '@tensorflow/tfjs';

const stockPow = tf.pow;

/** A general power and its gradient take ten times as long as the products that give a square or a cube. */
export function pow<T extends tf.Tensor>(base: tf.Tensor | tf.TensorLike, exponent: tf.Tensor | tf.TensorLike): T {
  if (!(base instanceof tf.Tensor) || base.dtype !== 'float32' || (exponent !== 2 && exponent !== 3))
    return stockPow(base, exponent);
  return tf.tidy(() => (exponent === 2 ? tf.square(base) : tf.mul(tf.square(base), base))) as T;
}
