import * as tf from '@tensorflow/tfjs';
import type { ModelParts } from './model-parts.ts';

/** The variables that are not frozen. */
export function trainableOf(variables: ReadonlyMap<string, tf.Variable>): [string, tf.Variable][] {
  const trainable = [...variables].filter(([, { trainable, dtype }]) => trainable && dtype === 'float32');
  if (trainable.length === 0)
    throw new Error('There is nothing to train: the model has no weights, or all are frozen.');
  return trainable;
}

/** A loss plus the layers' regularizers, and its gradient for each trainable variable that it depends on. */
export function gradientsOf(
  loss: () => tf.Scalar,
  { variables, penalties }: ModelParts,
): { value: tf.Scalar; gradients: Map<string, tf.Tensor> } {
  const trainable = trainableOf(variables);
  function regularized(): tf.Scalar {
    const value = loss();
    if (!(value instanceof tf.Tensor) || value.rank !== 0) {
      const found =
        value instanceof tf.Tensor ? `a tensor of shape [${value.shape.join(', ')}]. Take its mean` : typeof value;
      throw new TypeError(`The loss must be a scalar tensor, but is ${found}.`);
    }
    return penalties.flatMap((penalty) => penalty()).reduce((sum, penalty) => tf.add(sum, penalty), value);
  }
  const { value, grads } = tf.engine().gradients(
    regularized,
    trainable.map(([, variable]) => variable),
    undefined,
    true,
  );
  const gradients = new Map<string, tf.Tensor>();
  trainable.forEach(([name], index) => grads[index] && gradients.set(name, grads[index]));
  if (gradients.size === 0) throw new Error('The loss depends on none of the trainable weights.');
  return { value, gradients };
}

export function applyConstraints({ constrained }: ModelParts): void {
  for (const { variable, constraint } of constrained)
    if (variable.trainable) variable.assign(constraint.apply(variable));
}
