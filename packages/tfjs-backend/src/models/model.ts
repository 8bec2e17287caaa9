import * as tf from '@tensorflow/tfjs';
import { withMode } from '@x/tfjs-patches/internal';

/** A model written as a plain function over variables. */
export interface FunctionModel {
  variables: Weights;
  forward(x: tf.Tensor, options: { training: boolean }): tf.Tensor;
}

/**
 * A function model with several inputs or outputs: `forward` takes the batch's `x`, and gives a tensor, a list or a
 * record.
 */
export interface MultiFunctionModel {
  variables: Weights;
  forward: CallableFunction;
}

/** A model of layers, or a plain function of one tensor. */
export type Model = tf.LayersModel | FunctionModel;

/** Any model that a train, evaluation or prediction step can run. */
export type AnyModel = Model | MultiFunctionModel;

/** One value, or several by position or by name. */
export type OneOrMany<Value> = Value | readonly Value[] | { readonly [name: string]: Value };

/**
 * Anything that holds variables, such as a model or a record of models. A record's keys become part of the variables'
 * names.
 */
export type Weights =
  | tf.layers.Layer
  | FunctionModel
  | MultiFunctionModel
  | tf.Variable
  | readonly Weights[]
  | { readonly [name: string]: Weights };

export function isLayer(weights: unknown): weights is tf.layers.Layer {
  return weights instanceof tf.layers.Layer;
}

export function isFunctionModel(weights: unknown): weights is FunctionModel {
  return typeof (weights as Partial<FunctionModel> | undefined)?.forward === 'function';
}

export function forward(model: AnyModel, x: OneOrMany<tf.Tensor>, training: boolean): OneOrMany<tf.Tensor> {
  const input = x as tf.Tensor;
  if (isLayer(model)) return model.apply(input, { training }) as tf.Tensor;
  return withMode({ training }, () => (model as FunctionModel).forward(input, { training }));
}

export function checkModel(model: unknown): void {
  if (!isLayer(model) && !isFunctionModel(model)) {
    throw new TypeError('model must be a tf.LayersModel, or { variables, forward } for a plain function.');
  }
}
