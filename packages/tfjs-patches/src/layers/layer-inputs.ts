import type * as tf from '@tensorflow/tfjs';

/** tfjs passes a lone input either bare or in an array. */
export function onlyInput(layer: tf.layers.Layer, inputs: tf.Tensor | tf.Tensor[]): tf.Tensor {
  if (!Array.isArray(inputs)) return inputs;
  if (inputs.length !== 1) throw new Error(`Layer ${layer.name} takes one input, but got ${inputs.length}.`);
  return inputs[0]!;
}

export function inputShapes(shapes: tf.Shape | tf.Shape[]): tf.Shape[] {
  return (Array.isArray(shapes[0]) ? shapes : [shapes]) as tf.Shape[];
}

/** The size of the last axis, which a layer's weights depend on. */
export function lastSize(layer: tf.layers.Layer, shape: tf.Shape): number {
  const size = shape.at(-1);
  if (shape.length > 1 && size != null) return size;
  throw new Error(
    `Layer ${layer.name} needs a last axis of known size, but its input has shape ${JSON.stringify(shape)}.`,
  );
}
