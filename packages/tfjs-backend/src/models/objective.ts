import * as tf from '@tensorflow/tfjs';
import { differentiatedByHand, gradientsOfEach } from '@x/tfjs-patches/internal';
import { watchingForward } from '../compile/watch-forward.ts';
import type { ModelParts } from './model-parts.ts';

/** Lists the variables that are not frozen, with their names. */
export function trainableOf(variables: ReadonlyMap<string, tf.Variable>): [string, tf.Variable][] {
  const trainable = [...variables].filter(([, { trainable, dtype }]) => trainable && dtype === 'float32');
  if (trainable.length === 0)
    throw new Error('There is nothing to train: the model has no weights, or all are frozen.');
  return trainable;
}

export type Gradients = Map<string, tf.Tensor>;

/** Computes a loss plus the layers' regularizers, and its gradient for each trainable variable that it depends on. */
export function gradientsOf(loss: () => tf.Scalar, parts: ModelParts): { value: tf.Scalar; gradients: Gradients } {
  for (const variable of parts.variables.values()) differentiatedByHand.add(variable);
  const { result, gradients } = differentiate(
    () => plusPenalties(checkedLoss(watchingForward(loss)), parts),
    (value) => [value],
    parts,
  );
  return { value: result, gradients: gradients[0]! };
}

/** Runs `forward` once, and gives the gradients of each scalar that `pick` takes from its result. */
export function differentiate<Result>(
  forward: () => Result,
  pick: (result: Result) => tf.Scalar[],
  { variables }: ModelParts,
): { result: Result; gradients: Gradients[] } {
  const trainable = trainableOf(variables);
  const weights = trainable.map(([, variable]) => variable);
  const { result, gradients: lists } = gradientsOfEach(forward, pick, weights);
  const gradients = lists.map((list) => {
    const named: Gradients = new Map();
    trainable.forEach(([name], index) => list[index] && named.set(name, list[index]));
    return named;
  });
  if (gradients.some(({ size }) => size > 0)) return { result, gradients };
  throw new Error('The loss depends on none of the trainable weights.');
}

export function checkedLoss(value: unknown): tf.Scalar {
  if (value instanceof tf.Tensor && value.rank === 0) return value as tf.Scalar;
  const found =
    value instanceof tf.Tensor ? `a tensor of shape [${value.shape.join(', ')}]. Take its mean` : typeof value;
  throw new TypeError(`The loss must be a scalar tensor, but is ${found}.`);
}

export function plusPenalties(loss: tf.Scalar, { penalties }: ModelParts): tf.Scalar {
  return penalties.flatMap((penalty) => penalty()).reduce((sum, penalty) => tf.add(sum, penalty), loss);
}

export function applyConstraints({ constrained }: ModelParts): void {
  for (const { variable, constraint } of constrained)
    if (variable.trainable) variable.assign(constraint.apply(variable));
}
