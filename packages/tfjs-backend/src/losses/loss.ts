import type * as tf from '@tensorflow/tfjs';

/** The mean loss of a batch. */
export interface Loss {
  (predictions: tf.Tensor, targets: tf.Tensor): tf.Scalar;
  /** The denominator of that mean, where it is not in proportion to the number of rows. It weights parts of a batch. */
  weight?: (targets: tf.Tensor) => tf.Scalar;
}
