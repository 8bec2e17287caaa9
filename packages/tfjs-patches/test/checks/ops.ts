import { expect } from 'vitest';
import { near, slope, taped, type Checks } from './support.ts';

export const opChecks: Checks = {
  'gradient-tape': (tf) => near(tf.grad(tf.grad((x) => x.tanh().mul(x)))(tf.scalar(1)), 0.20025),
  'custom-gradients'(tf) {
    const exp = tf.customGrad((x, save) => {
      const value = x.exp();
      save([value]);
      return { value, gradFunc: (dy, [y]) => dy.mul(y) };
    });
    near(tf.grad(tf.grad((x) => exp(x).mul(x)))(tf.scalar(1)), 3 * Math.E);
  },
  tidy: (tf) => expect(tf.tidy(() => new Map([[0, tf.scalar(1)]])).get(0).isDisposed).toBe(false),
  'graph-ops': (tf) =>
    near(tf.engine().runKernel('GraphOp', [tf.zeros([1, 2])], { op: 'softmax', attrs: {} })[0], [0.5, 0.5]),
  'random-ops': (tf) => near(tf.randomNormal([3], 0, 1, 'float32', 0), tf.randomNormal([3], 0, 1, 'float32', 0)),
  softmax: (tf) => near(tf.softmax(tf.zeros([2, 1]), 0), [0.5, 0.5]),
  'log-sigmoid': (tf) =>
    near(
      slope(tf, (x) => tf.tidy(() => tf.logSigmoid(x.mul(2))), [0]),
      1,
    ),
  'small-powers': (tf) => expect(taped(tf, () => tf.pow(tf.scalar(3), 2))).not.toContain('Pow'),
  conv1d: (tf) => near(tf.conv1d(tf.ones([1, 2, 1]), tf.ones([2, 1, 1]), 1, 'causal'), [1, 2]),
  'fused-ops': (tf) => expect(taped(tf, () => tf.fused.matMul({ a: [[1]], b: [[1]] }))).toContain('BatchMatMul'),
  'softmax-cross-entropy': (tf) =>
    near(
      slope(tf, (x) => tf.losses.softmaxCrossEntropy([[0, 0]], x), [[0, 0]]),
      [0, 0],
    ),
  activations: (tf) => near(tf.grad(tf.grad((x) => x.elu()))(tf.scalar(-1)), Math.exp(-1)),
  arithmetic: (tf) =>
    near(
      slope(tf, (x) => tf.maximum(x, [0, 0]), [1]),
      2,
    ),
  'batch-norm-op': (tf) =>
    near(tf.batchNorm(tf.zeros([2, 2]), [[1], [2]], [[1], [1]], undefined, undefined, 0), [-1, -1, -2, -2]),
  convolutions: (tf) =>
    near(
      slope(tf, (x) => tf.conv2d(x, tf.ones([1, 2, 1, 1]), 1, 'valid', 'NHWC', [1, 2]), tf.ones([1, 1, 3, 1])),
      [1, 0, 1],
    ),
  einsum: (tf) =>
    near(
      slope(tf, (x) => tf.einsum('i,i->', x, tf.tensor([2, 3])), [1, 1]),
      [2, 3],
    ),
  gather: (tf) =>
    near(
      slope(tf, (x) => tf.gatherND(x, tf.tensor([[1]], [1, 1], 'int32')), [5, 6]),
      [0, 1],
    ),
  layout(tf) {
    near(
      slope(tf, (x) => tf.depthToSpace(x, 2), tf.ones([1, 1, 1, 4])),
      [1, 1, 1, 1],
    );
    expect(tf.tensor([true]).cast('float32').dataSync()).toEqual(Float32Array.of(1));
  },
  'mat-mul': (tf) =>
    near(
      slope(tf, (x) => tf.matMul(tf.ones([2, 1, 1]), x), [[1]]),
      2,
    ),
  pooling: (tf) =>
    near(
      slope(tf, (x) => tf.avgPool(x, [1, 2], 1, 'same'), tf.ones([1, 1, 2, 1])),
      [0.5, 1.5],
    ),
  reductions: (tf) =>
    near(
      slope(tf, (x) => x.max(), [1, 1]),
      [0.5, 0.5],
    ),
  resize: (tf) =>
    near(
      slope(tf, (x) => tf.image.resizeBilinear(x, [1, 4], false, true), tf.ones([1, 1, 2, 1])),
      [2, 2],
    ),
  scans: (tf) =>
    near(
      slope(tf, (x) => tf.cumsum(x, 0), tf.ones([2, 2, 2])),
      [2, 2, 2, 2, 1, 1, 1, 1],
    ),
  slices: (tf) =>
    near(
      slope(tf, (x) => tf.mirrorPad(x, [[1, 1]], 'reflect'), [1, 1, 1]),
      [1, 3, 1],
    ),
  'complex-abs': (tf) => expect(tf.getGradient(tf.ComplexAbs)).toBeUndefined(),
};
