import * as tf from '@tensorflow/tfjs';

/** A model written as a plain function over variables. */
export interface FunctionModel {
  variables: Weights;
  forward(x: tf.Tensor, options: { training: boolean }): tf.Tensor;
}

export type Model = tf.LayersModel | FunctionModel;

/** Whatever holds variables. The keys of a record become part of their names. */
export type Weights =
  tf.layers.Layer | FunctionModel | tf.Variable | readonly Weights[] | { readonly [name: string]: Weights };

export function isLayer(weights: unknown): weights is tf.layers.Layer {
  return weights instanceof tf.layers.Layer;
}

export function isFunctionModel(weights: unknown): weights is FunctionModel {
  return typeof (weights as Partial<FunctionModel> | undefined)?.forward === 'function';
}

export function forward(model: Model, x: tf.Tensor, training: boolean): tf.Tensor {
  return isLayer(model) ? (model.apply(x, { training }) as tf.Tensor) : model.forward(x, { training });
}

export function checkModel(model: unknown): void {
  if (!isLayer(model) && !isFunctionModel(model)) {
    throw new TypeError('model must be a tf.LayersModel, or { variables, forward } for a plain function.');
  }
}
