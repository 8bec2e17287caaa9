import type * as tf from '@tensorflow/tfjs';

// These are aliases, because the declaration bundler would turn a re-exported type into an export of the class itself.

/** A TensorFlow.js tensor, for programs that get `tf` from `useRuntime` and do not import it. */
export type Tensor<Rank extends tf.Rank = tf.Rank> = tf.Tensor<Rank>;

/** A TensorFlow.js layers model. */
export type LayersModel = tf.LayersModel;
