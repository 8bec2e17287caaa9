import * as tf from '@tensorflow/tfjs';
import { sizeOf } from '@x/graph';
import { asFloat, reshaped } from '../base/shapes.ts';
import { broadcast } from './broadcasting.ts';
import { gradient, kernel, type Family } from './family.ts';

type Axis = number | number[];

const axesOf = (axis: Axis, x: tf.Tensor): number[] => tf.util.parseAxisParam(axis, x.shape);

/** The result of a reduction of `x`, with the reduced axes put back at size 1. */
function withKeptAxes(reduced: tf.Tensor, x: tf.Tensor, axis: Axis): tf.Tensor {
  const axes = axesOf(axis, x);
  return reshaped(
    reduced,
    x.shape.map((size, i) => (axes.includes(i) ? 1 : size)),
  );
}

/** Tied extremes share the gradient evenly. */
function extremeGradient(dy: tf.Tensor, x: tf.Tensor, y: tf.Tensor, axis: Axis): tf.Tensor {
  const isExtreme = asFloat(tf.equal(x, withKeptAxes(y, x, axis)));
  return tf.mul(isExtreme, tf.div(withKeptAxes(dy, x, axis), tf.sum(isExtreme, axis, true)));
}

/** For each element, the product of the others along the axes; with no division, so that zeros are right. */
function productOfOthers(x: tf.Tensor, axes: number[]): tf.Tensor {
  const order = [...[...x.shape.keys()].filter((axis) => !axes.includes(axis)), ...axes];
  const moved = tf.transpose(x, order);
  const rows = tf.reshape(moved, [-1, sizeOf(axes.map((axis) => x.shape[axis]!))]);
  const others = tf.mul(tf.cumprod(rows, 1, true), tf.cumprod(rows, 1, true, true));
  return tf.transpose(tf.reshape(others, moved.shape), tf.backend_util.getUndoAxesPermutation(order));
}

export const reductions: Family = {
  gradients: [
    gradient(tf.Sum, ['x'], (dy, { x }, { axis }: tf.SumAttrs) => ({
      x: () => broadcast(withKeptAxes(dy, x, axis), x.shape),
    })),
    gradient(tf.Mean, ['x'], (dy, { x }, { axis }: tf.MeanAttrs) => ({
      x: () => broadcast(tf.mul(withKeptAxes(dy, x, axis), dy.size / (x.size || 1)), x.shape),
    })),
    gradient(tf.Max, ['x', 'y'], (dy, { x, y }, { reductionIndices }: tf.MaxAttrs) => ({
      x: () => extremeGradient(dy, x, y, reductionIndices),
    })),
    gradient(tf.Min, ['x', 'y'], (dy, { x, y }, { axis }: tf.MinAttrs) => ({
      x: () => extremeGradient(dy, x, y, axis),
    })),
    gradient(tf.Prod, ['x'], (dy, { x }, { axis }: tf.ProdAttrs) => ({
      x: () => tf.mul(withKeptAxes(dy, x, axis), productOfOthers(x, axesOf(axis, x))),
    })),
  ],
  kernels: [
    // The JavaScript kernel gives 0 for the mean of nothing.
    kernel<'x'>(tf.Mean, ({ x }, _, stock) => (x.size === 0 ? tf.mul(stock(), NaN) : stock()), 'cpu'),
    // The addon's own throws on integers and booleans.
    kernel<'x'>(tf.Mean, ({ x }, _, stock) => stock({ x: asFloat(x) }), 'tensorflow'),
  ],
};
