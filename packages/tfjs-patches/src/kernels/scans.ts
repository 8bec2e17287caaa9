import * as tf from '@tensorflow/tfjs';
import { axisOf } from '../base/shapes.ts';
import { gradient, kernel, type Family } from './family.ts';

/** For each place, the element that the scan meets `distance` places later, or 0 past the end. */
function ahead(x: tf.Tensor, distance: number, axis: number, reverse: boolean): tf.Tensor {
  const paddings = x.shape.map((): [number, number] => [0, 0]).with(axis, reverse ? [distance, 0] : [0, distance]);
  const begin = x.shape.map(() => 0).with(axis, reverse ? 0 : distance);
  return tf.slice(tf.pad(x, paddings), begin, x.shape);
}

/**
 * The product before each place, times s[i] = dy[i] + x[i + 1] * s[i + 1], which is solved by doubling.
 * The usual formula divides by x, and so fails at zeros.
 */
function cumprodGradient(dy: tf.Tensor, x: tf.Tensor, attrs: tf.CumprodAttrs): tf.Tensor {
  const axis = axisOf(attrs.axis, x);
  const { exclusive, reverse } = attrs;
  let sums = exclusive ? ahead(dy, 1, axis, reverse) : dy;
  let factors = ahead(x, 1, axis, reverse);
  for (let distance = 1; distance < x.shape[axis]!; distance *= 2) {
    sums = tf.add(sums, tf.mul(factors, ahead(sums, distance, axis, reverse)));
    factors = tf.mul(factors, ahead(factors, distance, axis, reverse));
  }
  return tf.mul(tf.cumprod(x, axis, true, reverse), sums);
}

export const scans: Family = {
  gradients: [
    gradient(tf.Cumsum, [], (dy, _, { axis, exclusive, reverse }: tf.CumsumAttrs) => ({
      x: () => tf.cumsum(dy, axis, exclusive, !reverse),
    })),
    gradient(tf.Cumprod, ['x'], (dy, { x }, attrs: tf.CumprodAttrs) => ({ x: () => cumprodGradient(dy, x, attrs) })),
  ],
  // The JavaScript kernels take no negative axis.
  kernels: [tf.Cumsum, tf.Cumprod].map((name) =>
    kernel<'x', tf.CumsumAttrs>(
      name,
      ({ x }, attrs, stock) => stock({ x }, { ...attrs, axis: axisOf(attrs.axis, x) }),
      'cpu',
    ),
  ),
};
