import * as tf from '@tensorflow/tfjs';
import { assume } from '../compile/tracing/hints.ts';
import type { Weights } from './model.ts';
import { layersOf } from './named-variables.ts';

/** The variables that are not frozen. */
export function trainableOf(variables: ReadonlyMap<string, tf.Variable>): [string, tf.Variable][] {
  const trainable = [...variables].filter(
    ([, variable]) => assume(() => variable.trainable) && variable.dtype === 'float32',
  );
  if (trainable.length === 0)
    throw new Error('There is nothing to train: the model has no weights, or all are frozen.');
  return trainable;
}

/** A loss plus the layers' regularizers, and its gradient for each trainable variable that it depends on. */
export function gradientsOf(
  loss: () => tf.Scalar,
  weights: Weights,
  variables: ReadonlyMap<string, tf.Variable>,
): { value: tf.Scalar; gradients: Map<string, tf.Tensor> } {
  const trainable = trainableOf(variables);
  function regularized(): tf.Scalar {
    const value = loss();
    if (!(value instanceof tf.Tensor) || value.rank !== 0) {
      const found =
        value instanceof tf.Tensor ? `a tensor of shape [${value.shape.join(', ')}]. Take its mean` : typeof value;
      throw new TypeError(`The loss must be a scalar tensor, but is ${found}.`);
    }
    return layersOf(weights)
      .flatMap((layer) => layer.calculateLosses())
      .reduce((sum, penalty) => tf.add(sum, penalty), value);
  }
  const { value, grads } = tf.engine().gradients(
    regularized,
    trainable.map(([, variable]) => variable),
    undefined,
    true,
  );
  const gradients = new Map(
    trainable.flatMap(([name], index) => (grads[index] ? [[name, grads[index]] as const] : [])),
  );
  if (gradients.size === 0) throw new Error('The loss depends on none of the trainable weights.');
  return { value, gradients };
}

export function applyConstraints(weights: Weights): void {
  for (const weight of new Set(layersOf(weights).flatMap((layer) => layer.trainableWeights))) {
    const { constraint } = weight as unknown as { constraint?: { apply(weight: tf.Tensor): tf.Tensor } };
    const variable = weight.read() as tf.Variable;
    if (constraint && variable.trainable) variable.assign(constraint.apply(variable));
  }
}
