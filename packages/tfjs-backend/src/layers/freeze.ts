import type * as tf from '@tensorflow/tfjs';

/** Stops models or layers, and all inside them, from learning. Frozen batch norm uses its moving statistics and keeps them. */
export function freeze(layers: tf.layers.Layer | readonly tf.layers.Layer[]): void {
  for (const layer of [layers].flat()) layer.trainable = false;
}

/** Lets models or layers, and all inside them, learn again, also inside a frozen model. */
export function unfreeze(layers: tf.layers.Layer | readonly tf.layers.Layer[]): void {
  for (const layer of [layers].flat()) layer.trainable = true;
}
