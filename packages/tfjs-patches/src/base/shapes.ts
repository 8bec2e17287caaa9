import * as tf from '@tensorflow/tfjs';
import { sameShape, sizeOf } from '@x/graph';

/** An axis, which may count from the end, as one that counts from the start. */
export const axisOf = (axis: number, x: tf.Tensor): number => tf.util.parseAxisParam(axis, x.shape)[0]!;

export const toTensor = (value: tf.Tensor | tf.TensorLike): tf.Tensor =>
  value instanceof tf.Tensor ? value : tf.tensor(value);

// These two run no op when there is nothing to do, and so may return their argument.

export const reshaped = (x: tf.Tensor, shape: number[]): tf.Tensor =>
  sameShape(x.shape, shape) ? x : tf.reshape(x, shape);

export const asFloat = (x: tf.Tensor): tf.Tensor => (x.dtype === 'float32' ? x : tf.cast(x, 'float32'));

/** Moves an axis of `x` to another place. */
export function moveAxis(x: tf.Tensor, from: number, to: number): tf.Tensor {
  if (from === to) return x;
  return tf.transpose(x, [...x.shape.keys()].toSpliced(from, 1).toSpliced(to, 0, from));
}

/** Applies `transform` to `x` as a matrix whose columns run over `axes` and whose rows run over the other axes. */
export function asMatrix(x: tf.Tensor, axes: number[], transform: (matrix: tf.Tensor) => tf.Tensor): tf.Tensor {
  const all = x.shape.map((_, axis) => axis);
  const across = all.filter((axis) => axes.includes(axis));
  const down = all.filter((axis) => !axes.includes(axis));
  const size = (some: number[]): number => sizeOf(some.map((axis) => x.shape[axis]!));
  const order = [...down, ...across];
  const inOrder = sameShape(order, all);
  const moved = inOrder ? x : tf.transpose(x, order);
  const result = reshaped(transform(reshaped(asFloat(moved), [size(down), size(across)])), moved.shape);
  return inOrder ? result : tf.transpose(result, tf.backend_util.getUndoAxesPermutation(order));
}
