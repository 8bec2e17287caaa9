import * as tf from '@tensorflow/tfjs';

export function asFloat(x: tf.Tensor): tf.Tensor {
  return x.dtype === 'float32' ? x : tf.cast(x, 'float32');
}

export function withShape(x: tf.Tensor, shape: number[]): tf.Tensor {
  return tf.util.arraysEqual(x.shape, shape) ? x : tf.reshape(x, shape);
}

/** Applies `transform` to `x` as a matrix whose columns run over `axes` and whose rows run over the other axes. */
export function asMatrix(x: tf.Tensor, axes: number[], transform: (matrix: tf.Tensor) => tf.Tensor): tf.Tensor {
  const all = x.shape.map((_, axis) => axis);
  const across = all.filter((axis) => axes.includes(axis));
  const down = all.filter((axis) => !axes.includes(axis));
  const size = (some: number[]): number => some.reduce((product, axis) => product * x.shape[axis]!, 1);
  const order = [...down, ...across];
  const inOrder = tf.util.arraysEqual(order, all);
  const moved = inOrder ? x : tf.transpose(x, order);
  const result = withShape(transform(withShape(asFloat(moved), [size(down), size(across)])), moved.shape);
  return inOrder ? result : tf.transpose(result, tf.backend_util.getUndoAxesPermutation(order));
}
