import * as tf from '@tensorflow/tfjs';
import { floatOp, mayFuse, runKernel } from './family.ts';

export const sizeOf = (shape: number[]): number => tf.util.sizeFromShape(shape);

export const sameShape = (a: number[], b: number[]): boolean => tf.util.arraysEqual(a, b);

export const ints = (values: number[]): tf.Tensor => tf.tensor1d(values, 'int32');

/** An axis, which may count from the end, as one that counts from the start. */
export const axisOf = (axis: number, x: tf.Tensor): number => tf.util.parseAxisParam(axis, x.shape)[0]!;

export const toTensor = (value: tf.Tensor | tf.TensorLike): tf.Tensor =>
  value instanceof tf.Tensor ? value : tf.tensor(value);

// These three run no op when there is nothing to do, and so may return their argument.

export const reshaped = (x: tf.Tensor, shape: number[]): tf.Tensor =>
  sameShape(x.shape, shape) ? x : tf.reshape(x, shape);

export const asFloat = (x: tf.Tensor): tf.Tensor => (x.dtype === 'float32' ? x : tf.cast(x, 'float32'));

export const broadcast = (x: tf.Tensor, shape: number[]): tf.Tensor =>
  x.size === sizeOf(shape) ? reshaped(x, shape) : runKernel(tf.BroadcastTo, { x }, { shape });

/** Sums a gradient over the axes along which a tensor of this shape was broadcast. */
export function unbroadcast(dy: tf.Tensor, shape: number[]): tf.Tensor {
  const size = sizeOf(shape);
  if (dy.size === size) return size === 0 ? tf.zeros(shape) : reshaped(dy, shape);
  if (dy.size === 0) return tf.fill(shape, 0);
  const isBias = size > 1 && size === shape.at(-1);
  if (isBias && mayFuse()) return reshaped(floatOp('BiasAddGrad', [dy], { data_format: 'NHWC' }), shape);
  const axes = tf.backend_util.getReductionAxes(shape, dy.shape);
  return reshaped(tf.sum(dy, axes, dy.rank === shape.length), shape);
}

/** Moves an axis of `x` to another place. */
export function moveAxis(x: tf.Tensor, from: number, to: number): tf.Tensor {
  if (from === to) return x;
  return tf.transpose(x, [...x.shape.keys()].toSpliced(from, 1).toSpliced(to, 0, from));
}
