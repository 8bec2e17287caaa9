import * as tf from '@tensorflow/tfjs';
import { sizeOf } from '@x/graph';
import { runKernel } from '../base/engine.ts';
import { reshaped } from '../base/shapes.ts';
import { graphOp } from '../graph-ops/graph-op.ts';

/** It runs no op when there is nothing to do, and so may return its argument. */
export const broadcast = (x: tf.Tensor, shape: number[]): tf.Tensor =>
  x.size === sizeOf(shape) ? reshaped(x, shape) : runKernel(tf.BroadcastTo, { x }, { shape });

/** Sums a gradient over the axes along which a tensor of this shape was broadcast. */
export function unbroadcast(dy: tf.Tensor, shape: number[]): tf.Tensor {
  const size = sizeOf(shape);
  if (dy.size === size) return size === 0 ? tf.zeros(shape) : reshaped(dy, shape);
  if (dy.size === 0) return tf.fill(shape, 0);
  const axes = tf.backend_util.getReductionAxes(shape, dy.shape);
  return reshaped(graphOp('reduce', [dy], { kind: 'sum', axes }), shape);
}
