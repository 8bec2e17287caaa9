import * as tf from '@tensorflow/tfjs';
import { isNative } from '../native/binding.ts';
import { nativeOp } from '../native/native-op.ts';

type Gradients = Map<string, tf.Tensor>;

/** Scales all gradients by one factor so that their global L2 norm is at most `limit`, as PyTorch does. */
export function clipByNorm(gradients: Gradients, limit: number): { gradients: Gradients; norm: tf.Scalar } {
  const norm = tf.sqrt<tf.Scalar>(tf.mul<tf.Scalar>(tf.addN([...gradients.values()].map(halfSumOfSquares)), 2));
  if (limit === Infinity) return { gradients, norm };
  const factor = tf.minimum(tf.div(limit, tf.add(norm, 1e-6)), 1);
  return { gradients: mapGradients(gradients, (gradient) => tf.mul(gradient, factor)), norm };
}

export function clipByValue(gradients: Gradients, limit: number): Gradients {
  return mapGradients(gradients, (gradient) => tf.clipByValue(gradient, -limit, limit));
}

function mapGradients(gradients: Gradients, change: (gradient: tf.Tensor) => tf.Tensor): Gradients {
  return new Map([...gradients].map(([name, gradient]) => [name, change(gradient)]));
}

function halfSumOfSquares(x: tf.Tensor): tf.Tensor {
  return isNative() ? nativeOp('L2Loss', [x], { T: { type: 'float32' } })[0]! : tf.mul(tf.sum(tf.square(x)), 0.5);
}
