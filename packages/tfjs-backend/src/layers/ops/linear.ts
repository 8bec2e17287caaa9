import * as tf from '@tensorflow/tfjs';
import { isNative } from '../../native/binding.ts';
import { nativeOp } from '../../native/native-op.ts';
import { fused } from './fused.ts';

const FLOAT = { T: { type: 'float32' } } as const;

/** The tape does not see native ops, so they serve only while it is off. */
const canUseNativeOps = (): boolean => isNative() && !tf.engine().isTapeOn();

/** TensorFlow fuses MatMul with a BiasAdd that follows it, but not the BatchMatMul and Add that tfjs issues. */
function product(a: tf.Tensor, b: tf.Tensor, transposeA = false, transposeB = false): tf.Tensor {
  if (!canUseNativeOps()) return tf.matMul(a, b, transposeA, transposeB);
  return nativeOp('MatMul', [a, b], { ...FLOAT, transpose_a: transposeA, transpose_b: transposeB })[0]!;
}

/** Adds a vector along the last axis. */
export function addBias(x: tf.Tensor, bias: tf.Tensor): tf.Tensor {
  return canUseNativeOps() ? nativeOp('BiasAdd', [x, bias], FLOAT)[0]! : tf.add(x, bias);
}

/** `x · kernel + bias` for a matrix `x`. */
export function linear(x: tf.Tensor, kernel: tf.Tensor, bias?: tf.Tensor): tf.Tensor {
  return fused('a dense layer', [x, kernel, bias], () => ({
    value: bias ? addBias(product(x, kernel), bias) : product(x, kernel),
    saved: [x, kernel],
    backward: (dy, [input, weights]) => [
      () => product(dy, weights!, false, true),
      () => product(input!, dy, true, false),
      () => tf.sum(dy, 0),
    ],
  }));
}
