import { expect, test } from 'vitest';
import { onBothBackends, rounded, tf } from './backends.ts';

const gradientOfSum = (f, x) => rounded(tf.grad((x) => f(x).sum())(x));
const range = (...shape) => tf.range(1, tf.util.sizeFromShape(shape) + 1).reshape(shape);

onBothBackends(() => {
  test('softmaxCrossEntropy gives an ignored row no gradient', () => {
    const loss = (logits) => tf.losses.softmaxCrossEntropy(tf.zeros([1, 3]), logits);
    expect(gradientOfSum(loss, tf.zeros([1, 3]))).toEqual([0, 0, 0]);
  });

  test('softmaxCrossEntropy has the right gradient for its labels', () => {
    const loss = (labels) => tf.losses.softmaxCrossEntropy(labels, [[1, 2]]);
    expect(gradientOfSum(loss, tf.tensor([[0.5, 0.5]]))).toEqual([1.31, 0.31]);
  });

  test('softmaxCrossEntropy smooths over the classes, whatever the rank', () => {
    const loss = tf.losses.softmaxCrossEntropy([[[1, 0]]], [[[0, 0]]], undefined, 0.5);
    expect(rounded(loss)).toEqual([0.69]);
  });

  test('mirrorPad counts the mirrored copies', () => {
    expect(gradientOfSum((x) => tf.mirrorPad(x, [[1, 1]], 'reflect'), tf.ones([3]))).toEqual([1, 3, 1]);
  });

  test.each(['resizeBilinear', 'resizeNearestNeighbor'])('%s honours halfPixelCenters', (resize) => {
    expect(gradientOfSum((x) => tf.image[resize](x, [1, 4], false, true), tf.ones([1, 1, 2, 1]))).toEqual([2, 2]);
  });

  test('cumsum along a leading axis', () => {
    expect(gradientOfSum((x) => x.cumsum(0), tf.ones([2, 2, 2]))).toEqual([2, 2, 2, 2, 1, 1, 1, 1]);
  });

  test.each([
    ['tanh', 0.2],
    ['sigmoid', 0.3],
    ['exp', 8.15],
  ])('the second derivative of x * %s(x)', (op, expected) => {
    expect(rounded(tf.grad(tf.grad((x) => x[op]().mul(x)))(tf.scalar(1)))).toEqual([expected]);
  });

  test('a third derivative', () => {
    expect(rounded(tf.grad(tf.grad(tf.grad((x) => x.exp().mul(x))))(tf.scalar(0)))).toEqual([3]);
  });

  test('tied extremes share the gradient', () => {
    expect(gradientOfSum((x) => x.max(), tf.tensor([2, 1, 2]))).toEqual([0.5, 0, 0.5]);
  });

  test('relu and abs have gradient 0 at 0, and so has x ** 0', () => {
    for (const f of [tf.relu, tf.abs, (x) => x.pow(0)]) expect(gradientOfSum(f, tf.zeros([1]))).toEqual([0]);
  });

  test('where keeps an infinite gradient from the branch that it did not take', () => {
    const f = (x) => tf.where(x.greater(0), x, tf.zerosLike(x)).sqrt();
    expect(gradientOfSum(f, tf.tensor([-1, 4]))).toEqual([0, 0.25]);
  });

  test('softmax works along any axis, chained and in layers too', () => {
    const x = tf.tensor([0, 1, 0, 1], [2, 2]);
    expect(rounded(tf.softmax(x, 0))).toEqual([0.5, 0.5, 0.5, 0.5]);
    expect(rounded(x.logSoftmax(-2))).toEqual([-0.69, -0.69, -0.69, -0.69]);
    const layer = tf.layers.softmax({ axis: 1 });
    expect(rounded(layer.apply(x.expandDims(0)))).toEqual([0.5, 0.5, 0.5, 0.5]);
  });

  test('gather takes a negative axis, and refuses an index out of range', () => {
    expect(rounded(tf.gather(range(2, 3), [2], -1))).toEqual([3, 6]);
    expect(() => tf.gather(range(2, 3), [3], -1)).toThrow(/3 is not in \[0, /);
    expect(() => tf.gather(range(2, 3), [-1])).toThrow(/-1 is not in \[0, /);
  });

  test('stridedSlice steps along the right axes when it drops one', () => {
    const row = (x, strides, endMask) => tf.stridedSlice(x, [1, -1], [2, 0], strides, 0, endMask, 0, 0, 1);
    expect(rounded(row(range(3, 4), [1, -2], 0))).toEqual([8, 6]);
    expect(rounded(row(range(3, 4), [1, -1], 2))).toEqual([8, 7, 6, 5]);
    expect(row(range(3, 4), [1, 2], 0).shape).toEqual([0]);
    expect(gradientOfSum((x) => row(x, [1, -2], 0), range(2, 4))).toEqual([0, 0, 0, 0, 0, 1, 0, 1]);
  });

  test('split takes -1 in the first place, and leaves the list alone', () => {
    const sizes = [-1, 1];
    expect(tf.split(range(3), sizes).map(rounded)).toEqual([[1, 2], [3]]);
    expect(sizes).toEqual([-1, 1]);
  });

  test('conv1d pads by a number, or causally', () => {
    const [x, filter] = [range(1, 4, 1), tf.tensor([10, 1], [2, 1, 1])];
    expect(rounded(tf.conv1d(x, filter, 1, 1))).toEqual([1, 12, 23, 34, 40]);
    expect(rounded(x.conv1d(filter, 1, 'causal', 'NWC', 2))).toEqual([1, 2, 13, 24]);
  });

  test('conv2d dilates, and pads by a number or by a list', () => {
    const [x, filter] = [range(1, 3, 3, 1), tf.ones([2, 2, 1, 1])];
    expect(rounded(tf.conv2d(x, filter, 1, 'same', 'NHWC', 2))).toEqual([5, 10, 5, 10, 20, 10, 5, 10, 5]);
    expect(rounded(tf.conv2d(x, filter, 2, 1))).toEqual([1, 5, 11, 28]);
    const bottom = [
      [0, 0],
      [0, 1],
      [0, 0],
      [0, 0],
    ];
    expect(rounded(tf.conv2d(x, filter, 2, bottom))).toEqual([12, 15]);
  });

  test('a convolution of one channel into one column ignores its stride across', () => {
    const [x, filter] = [range(1, 3, 4, 1), tf.ones([1, 3, 1, 1])];
    expect(rounded(tf.conv2d(x, filter, [1, 3], 'valid'))).toEqual([6, 18, 30]);
    expect(rounded(tf.conv2d(range(1, 3, 2, 1), filter, [1, 2], 'same'))).toEqual([3, 7, 11]);
    expect(rounded(tf.conv3d(x.expandDims(), filter.expandDims(), [1, 1, 3], 'valid'))).toEqual([6, 18, 30]);
  });

  test('a strided convolution of one pixel has the gradients of the pixels that it visits', () => {
    const gradients = tf.grads((x, filter) => tf.conv2d(x, filter, 2, 'valid'));
    const [dx, dFilter] = gradients([range(1, 2, 4, 2), tf.tensor([1, 2], [1, 1, 2, 1])]);
    expect(rounded(dx)).toEqual([1, 2, 0, 0, 1, 2, 0, 0, ...Array(8).fill(0)]);
    expect(rounded(dFilter)).toEqual([6, 8]);
  });

  test('pooling leaves the padding out', () => {
    const x = range(1, 2, 2, 1).neg();
    expect(rounded(tf.maxPool(x, 2, 2, 1))).toEqual([-1, -2, -3, -4]);
    expect(rounded(tf.avgPool(x, 2, 1, 1))).toEqual([-1, -1.5, -2, -2, -2.5, -3, -3, -3.5, -4]);
  });

  test('batchNorm takes rank 5, and statistics along an inner axis', () => {
    expect(rounded(tf.batchNorm(range(1, 1, 1, 2, 2), [1, 2], [4, 1], [0, 1], [1, 1], 0))).toEqual([0, 1, 1, 3]);
    expect(rounded(tf.batchNorm(range(2, 2), [[1], [3]], [[1], [1]], undefined, undefined, 0))).toEqual([0, 1, 0, 1]);
  });

  test('matMul broadcasts both batches', () => {
    expect(rounded(tf.matMul(range(2, 1, 1, 1), range(1, 3, 1, 1)))).toEqual([1, 2, 3, 2, 4, 6]);
  });

  test.each([
    [
      'ij,jk->ki',
      [
        [2, 2],
        [2, 2],
      ],
      [7, 15, 10, 22],
    ],
    [
      'ij,kj',
      [
        [1, 2],
        [2, 2],
      ],
      [5, 11],
    ],
    ['ba', [[2, 2]], [1, 3, 2, 4]],
    ['ii', [[2, 2]], [5]],
    ['ii->i', [[2, 2]], [1, 4]],
    [
      '...i, ...i -> ...',
      [
        [2, 1, 2],
        [2, 2],
      ],
      [5, 11, 11, 25],
    ],
    ['i,ij,j->', [[2], [2, 2], [2]], [27]],
  ])("einsum('%s')", (equation, shapes, expected) => {
    expect(rounded(tf.einsum(equation, ...shapes.map((shape) => range(...shape))))).toEqual(expected);
  });

  test('exp and mean take integers', () => {
    const x = tf.tensor([0, 1], [2], 'int32');
    expect(rounded(x.exp())).toEqual([1, 2.72]);
    expect(rounded(x.mean())).toEqual([0.5]);
  });
});
