import type * as tf from '@tensorflow/tfjs';

// Aliases, since the declaration bundler would turn a re-export of a class's type into one of the class.

/** A TensorFlow.js tensor, for programs that get `tf` from `useRuntime` and do not import it. */
export type Tensor<Rank extends tf.Rank = tf.Rank> = tf.Tensor<Rank>;

/** A TensorFlow.js layers model. */
export type LayersModel = tf.LayersModel;
