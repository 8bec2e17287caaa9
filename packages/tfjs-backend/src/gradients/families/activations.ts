import * as tf from '@tensorflow/tfjs';
import { floatOp, gradient, kernel, mayFuse, type Family } from '../family.ts';
import { asFloat, unbroadcast } from '../shapes.ts';

const { SELU_SCALE, SELU_SCALEALPHA } = tf.backend_util;

const isPositive = (x: tf.Tensor): tf.Tensor => asFloat(tf.greater(x, 0));

/** 1 where `x` is positive, and `slope` elsewhere. */
function leakySlope(x: tf.Tensor, slope: tf.Tensor | number): tf.Tensor {
  const positive = isPositive(x);
  return tf.add(positive, tf.mul(tf.sub(1, positive), slope));
}

/** A gradient that TensorFlow has as the one op `${name}Grad`, of dy and the saved tensor in the given order. */
function oneOp(
  name: string,
  operands: ['dy', 'x' | 'y'] | ['y', 'dy'],
  derivative: (saved: tf.Tensor) => tf.Tensor,
): tf.GradConfig {
  const source = operands[0] === 'dy' ? operands[1] : 'y';
  return gradient(name, [source], (dy, { [source]: saved }) => ({
    x: () =>
      mayFuse()
        ? floatOp(`${name}Grad`, operands[0] === 'dy' ? [dy, saved] : [saved, dy])
        : tf.mul(dy, derivative(saved)),
  }));
}

export const activations: Family = {
  gradients: [
    // From the output, so that the graph optimizer can fuse the ReLU into the op before it.
    oneOp(tf.Relu, ['dy', 'y'], isPositive),
    oneOp(tf.Relu6, ['dy', 'y'], (y) => tf.mul(isPositive(y), asFloat(tf.less(y, 6)))),
    oneOp(tf.Elu, ['dy', 'y'], (y) => leakySlope(y, tf.add(y, 1))),
    oneOp(tf.Selu, ['dy', 'y'], (y) =>
      tf.where(tf.greater(y, 0), tf.fill(y.shape, SELU_SCALE), tf.add(y, SELU_SCALEALPHA)),
    ),
    oneOp(tf.Softplus, ['dy', 'x'], (x) => tf.sigmoid(x)),
    oneOp(tf.Tanh, ['y', 'dy'], (y) => tf.sub(1, tf.square(y))),
    oneOp(tf.Sigmoid, ['y', 'dy'], (y) => tf.mul(y, tf.sub(1, y))),
    oneOp(tf.Sqrt, ['y', 'dy'], (y) => tf.div(0.5, y)),
    oneOp(tf.Rsqrt, ['y', 'dy'], (y) => tf.mul(tf.mul(tf.square(y), y), -0.5)),
    oneOp(tf.Reciprocal, ['y', 'dy'], (y) => tf.neg(tf.square(y))),
    gradient(tf.LeakyRelu, ['x'], (dy, { x }, { alpha }: tf.LeakyReluAttrs) => ({
      x: () =>
        mayFuse() ? floatOp('LeakyReluGrad', [dy, x], { alpha: { float: alpha } }) : tf.mul(dy, leakySlope(x, alpha)),
    })),
    gradient(tf.Prelu, ['x', 'alpha'], (dy, { x, alpha }) => ({
      x: () => unbroadcast(tf.mul(dy, leakySlope(x, alpha)), x.shape),
      alpha: () => unbroadcast(tf.mul(dy, tf.minimum(x, 0)), alpha.shape),
    })),
    gradient(tf.Abs, ['x'], (dy, { x }) => ({ x: () => tf.mul(dy, tf.sign(x)) })),
    gradient(tf.Square, ['x'], (dy, { x }) => ({ x: () => tf.mul(tf.mul(dy, 2), x) })),
  ],
  kernels: [
    // The addon's own frees an integer input.
    kernel<'x'>(tf.Exp, ({ x }, _, stock) => stock({ x: asFloat(x) }), 'tensorflow'),
  ],
};
