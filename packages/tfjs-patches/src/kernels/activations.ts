import * as tf from '@tensorflow/tfjs';
import type { CompositeName } from '@x/graph';
import { asFloat } from '../base/shapes.ts';
import { graphOp } from '../graph-ops/graph-op.ts';
import { unbroadcast } from './broadcasting.ts';
import { gradient, kernel, type Family } from './family.ts';

/** The gradient that a graph has as one op, of dy and the op's input or output. */
const oneOp = (name: string, op: CompositeName, source: 'x' | 'y' = 'y'): tf.GradConfig =>
  gradient(name, [source], (dy, saved) => ({ x: () => graphOp(op, [dy, saved[source]]) }));

const leaky = (dy: tf.Tensor, x: tf.Tensor, slope: tf.Tensor): tf.Tensor => graphOp('leakyReluGrad', [dy, x, slope]);

export const activations: Family = {
  gradients: [
    oneOp(tf.Relu, 'reluGrad'),
    oneOp(tf.Relu6, 'relu6Grad'),
    oneOp(tf.Elu, 'eluGrad'),
    oneOp(tf.Selu, 'seluGrad'),
    oneOp(tf.Softplus, 'softplusGrad', 'x'),
    oneOp(tf.Tanh, 'tanhGrad'),
    oneOp(tf.Sigmoid, 'sigmoidGrad'),
    oneOp(tf.Sqrt, 'sqrtGrad'),
    oneOp(tf.Rsqrt, 'rsqrtGrad'),
    gradient(tf.Reciprocal, ['y'], (dy, { y }) => ({ x: () => tf.mul(dy, tf.neg(tf.square(y))) })),
    gradient(tf.LeakyRelu, ['x'], (dy, { x }, { alpha }: tf.LeakyReluAttrs) => ({
      x: () => leaky(dy, x, tf.scalar(alpha)),
    })),
    gradient(tf.Prelu, ['x', 'alpha'], (dy, { x, alpha }) => ({
      x: () => unbroadcast(leaky(dy, x, alpha), x.shape),
      alpha: () => unbroadcast(tf.mul(dy, tf.minimum(x, 0)), alpha.shape),
    })),
    gradient(tf.Abs, ['x'], (dy, { x }) => ({ x: () => tf.mul(dy, tf.sign(x)) })),
    gradient(tf.Square, ['x'], (dy, { x }) => ({ x: () => tf.mul(tf.mul(dy, 2), x) })),
  ],
  kernels: [
    // The JavaScript kernel gives 0 for NaN.
    kernel<'x'>(tf.Sign, ({ x }, _, stock) => tf.where(tf.isNaN(x), x, stock()), 'cpu'),
    // The addon's own frees an integer input.
    kernel<'x'>(tf.Exp, ({ x }, _, stock) => stock({ x: asFloat(x) }), 'tensorflow'),
  ],
};
