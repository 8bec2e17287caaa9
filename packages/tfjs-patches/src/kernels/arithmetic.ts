import * as tf from '@tensorflow/tfjs';
import { asFloat } from '../base/shapes.ts';
import { graphOp } from '../graph-ops/graph-op.ts';
import { unbroadcast } from './broadcasting.ts';
import { gradient, kernel, type Family } from './family.ts';

/** `values` where `mask` holds and 0 elsewhere, even where `values` is not finite. */
const masked = (mask: tf.Tensor, values: tf.Tensor): tf.Tensor => tf.where(mask, values, tf.zerosLike(values));

/** The gradient of maximum or minimum. A tie goes to the first operand. */
function choice(name: string, firstWins: (a: tf.Tensor, b: tf.Tensor) => tf.Tensor): tf.GradConfig {
  return gradient(name, ['a', 'b'], (dy, { a, b }) => {
    const first = firstWins(a, b);
    return {
      a: () => unbroadcast(masked(first, dy), a.shape),
      b: () => unbroadcast(masked(tf.logicalNot(first), dy), b.shape),
    };
  });
}

const nearestInt32 = (value: number): number => Math.min(Math.max(value, -(2 ** 31)), 2 ** 31 - 1);

function isBiasAdd(a: tf.Tensor, b: tf.Tensor): boolean {
  return a.dtype === 'float32' && a.rank >= 2 && b.rank === 1 && b.size === a.shape.at(-1);
}

export const arithmetic: Family = {
  gradients: [
    gradient(tf.Add, ['a', 'b'], (dy, { a, b }) => ({
      a: () => unbroadcast(dy, a.shape),
      b: () => unbroadcast(dy, b.shape),
    })),
    gradient(tf.Sub, ['a', 'b'], (dy, { a, b }) => ({
      a: () => unbroadcast(dy, a.shape),
      b: () => tf.neg(unbroadcast(dy, b.shape)),
    })),
    gradient(tf.Multiply, ['a', 'b'], (dy, { a, b }) => ({
      a: () => unbroadcast(tf.mul(dy, b), a.shape),
      b: () => unbroadcast(tf.mul(dy, a), b.shape),
    })),
    gradient(tf.RealDiv, ['a', 'b', 'y'], (dy, { a, b, y }) => ({
      a: () => unbroadcast(tf.div(dy, b), a.shape),
      b: () => tf.div(unbroadcast(tf.mul(dy, y), b.shape), tf.neg(b)),
    })),
    gradient(tf.FloorDiv, ['a', 'b'], (_, { a, b }) => ({ a: () => tf.zerosLike(a), b: () => tf.zerosLike(b) })),
    gradient(tf.SquaredDifference, ['a', 'b'], (dy, { a, b }) => {
      const da = tf.mul(tf.mul(dy, 2), tf.sub(a, b));
      return { a: () => unbroadcast(da, a.shape), b: () => tf.neg(unbroadcast(da, b.shape)) };
    }),
    gradient(tf.Pow, ['a', 'b', 'y'], (dy, { a, b, y }) => ({
      a: () => {
        // Where both are 0, b * a ** (b - 1) would be 0 times infinity.
        const exponent = tf.sub(b, asFloat(tf.notEqual(b, 0)));
        return unbroadcast(tf.mul(tf.mul(dy, b), tf.pow(a, exponent)), a.shape);
      },
      b: () => unbroadcast(tf.mul(tf.mul(dy, y), tf.log(tf.where(tf.greater(a, 0), a, tf.onesLike(a)))), b.shape),
    })),
    choice(tf.Maximum, (a, b) => tf.greaterEqual(a, b)),
    choice(tf.Minimum, (a, b) => tf.lessEqual(a, b)),
    gradient(tf.Select, ['condition'], (dy, { condition }) => ({
      t: () => masked(condition, dy),
      e: () => tf.where(condition, tf.zerosLike(dy), dy),
    })),
  ],
  kernels: [
    // The JavaScript kernel gives integers for floats too, and so loses NaN.
    kernel<'a' | 'b'>(
      tf.FloorDiv,
      ({ a, b }, _, stock) => (a.dtype === 'float32' ? tf.floor(tf.div(a, b)) : stock()),
      'cpu',
    ),
    // A bound that is no 32-bit integer would wrap around, and Infinity would become 0.
    kernel<'x', tf.ClipByValueAttrs>(tf.ClipByValue, ({ x }, { clipValueMin, clipValueMax }, stock) =>
      x.dtype === 'int32'
        ? stock({ x }, { clipValueMin: nearestInt32(clipValueMin), clipValueMax: nearestInt32(clipValueMax) })
        : stock(),
    ),
    // TensorFlow adds a bias faster than it broadcasts.
    kernel<'a' | 'b'>(
      tf.Add,
      ({ a, b }, _, stock) => (isBiasAdd(a, b) ? graphOp('add', [a, b]) : stock()),
      'tensorflow',
    ),
  ],
};
