import type * as tf from '@tensorflow/tfjs';

/** One moment of one variable. `originalName` is the variable's name, a slash, and the kind of moment. */
export interface Slot {
  originalName: string;
  variable: tf.Variable;
}

export interface NamedTensor {
  name: string;
  tensor: tf.Tensor;
}
