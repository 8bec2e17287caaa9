import * as tf from '@tensorflow/tfjs';

export function dropout(x: tf.Tensor, rate: number): tf.Tensor {
  return tf.dropout(x, rate);
}
