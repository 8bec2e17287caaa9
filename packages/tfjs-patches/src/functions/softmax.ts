import * as tf from '@tensorflow/tfjs';
import { runKernel } from '../base/engine.ts';
import { hooks } from '../base/hooks.ts';
import { asFloat, axisOf, moveAxis, toTensor } from '../base/shapes.ts';

function alongAxis<T extends tf.Tensor>(kernelName: string, values: T | tf.TensorLike, axis: number): T {
  return tf.tidy(() => {
    const x = asFloat(toTensor(values));
    const [place, last] = [axisOf(axis, x), x.rank - 1];
    return moveAxis(runKernel(kernelName, { logits: moveAxis(x, place, last) }, { dim: last }), last, place) as T;
  });
}

/** Softmax along any axis. */
export function softmax<T extends tf.Tensor>(logits: T | tf.TensorLike, axis = -1): T {
  return alongAxis(tf.Softmax, logits, axis);
}

/** The logarithm of softmax, along any axis. */
export function logSoftmax<T extends tf.Tensor>(logits: T | tf.TensorLike, axis = -1): T {
  return alongAxis(tf.LogSoftmax, logits, axis);
}

/** The logarithm of sigmoid. tfjs's own uses its input, in the gradient, after that may have been freed. */
export function logSigmoid<T extends tf.Tensor>(x: T | tf.TensorLike): T {
  return tf.tidy(() => tf.neg(tf.softplus(tf.neg(x))));
}

/** Makes the two cross-entropies of `tf.losses` take the logits behind a last softmax or sigmoid, as ours do. */
export function replaceCrossEntropies(): void {
  const stock = tf.losses.sigmoidCrossEntropy;
  const sigmoidCrossEntropy: typeof stock = (labels, logits, ...rest) =>
    tf.tidy(() => stock(labels, hooks.logitsOf('sigmoidCrossEntropy', toTensor(logits), 'sigmoid'), ...rest));
  Object.assign(tf.losses, { sigmoidCrossEntropy, softmaxCrossEntropy });
}

/** Cross-entropy over the last axis, for labels that need not sum to 1. */
function softmaxCrossEntropy<T extends tf.Tensor, O extends tf.Tensor>(
  onehotLabels: T | tf.TensorLike,
  logits: T | tf.TensorLike,
  weights?: tf.Tensor | tf.TensorLike,
  labelSmoothing = 0,
  reduction = tf.Reduction.SUM_BY_NONZERO_WEIGHTS,
): O {
  return tf.tidy(() => {
    const labels = asFloat(toTensor(onehotLabels));
    const scores = hooks.logitsOf('softmaxCrossEntropy', toTensor(logits), 'softmax');
    tf.util.assertShapesMatch(labels.shape, scores.shape, 'Error in softmaxCrossEntropy: ');
    const smoothed =
      labelSmoothing > 0 ? tf.add(tf.mul(labels, 1 - labelSmoothing), labelSmoothing / labels.shape.at(-1)!) : labels;
    const losses = tf.neg(tf.sum(tf.mul(smoothed, logSoftmax(scores)), -1));
    return tf.losses.computeWeightedLoss<tf.Tensor, O>(losses, weights, reduction);
  });
}
