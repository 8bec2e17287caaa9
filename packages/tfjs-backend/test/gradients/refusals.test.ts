import { expect, test } from 'vitest';
import { onBothBackends, tf } from './backends.ts';

const ones = (...shape) => tf.ones(shape);

onBothBackends(() => {
  // A window of 3 leaves size 0, and one of 4 less than that.
  test.each([3, 4])('a window of %i on an input of 2 is an error in every convolution and pooling', (n) => {
    const [line, image, volume] = [ones(1, 2, 1), ones(1, 2, 2, 1), ones(1, 2, 2, 2, 1)];
    const filter = ones(n, n, 1, 1);
    for (const run of [
      () => tf.conv1d(line, ones(n, 1, 1), 1, 'valid'),
      () => tf.conv2d(image, filter, 1, 'valid'),
      () => tf.conv2d(image, ones(2, 2, 1, 1), 1, 0, 'NHWC', n - 1),
      () => tf.conv2d(ones(1, 0, 2, 1), filter, 1, 'same'),
      () => tf.conv3d(volume, ones(n, 1, 1, 1, 1), 1, 'valid'),
      () => tf.conv2dTranspose(ones(1, 0, 0, 1), filter, image.shape, 1, 'valid'),
      () => tf.conv3dTranspose(ones(1, 0, 0, 0, 1), ones(n, n, n, 1, 1), volume.shape, 1, 'valid'),
      () => tf.depthwiseConv2d(image, filter, 1, 'valid'),
      () => tf.separableConv2d(image, filter, ones(1, 1, 1, 1), 1, 'valid'),
      () => tf.dilation2d(image, ones(n, n, 1), 1, 'valid'),
      () => tf.fused.conv2d({ x: image, filter, strides: 1, pad: 'valid', activation: 'relu' }),
      () => tf.fused.depthwiseConv2d({ x: image, filter, strides: 1, pad: 'valid' }),
      () => tf.layers.conv2d({ filters: 1, kernelSize: n }).apply(image),
      () => tf.maxPool(image, n, 1, 'valid'),
      () => tf.avgPool(image, n, 2, 'valid'),
      () => tf.maxPool3d(volume, n, 1, 'valid'),
      () => tf.avgPool3d(volume, n, 1, 'valid'),
    ]) {
      expect(run, String(run)).toThrow(/output would be empty.*Use a larger input/);
    }
  });

  test('bad windows and paddings are named', () => {
    const [image, filter] = [ones(1, 4, 4, 1), ones(2, 2, 1, 1)];
    expect(() => tf.conv2d(image, filter, 1, -1)).toThrow(/padding -1 is not/);
    expect(() =>
      tf.conv2d(image, filter, 1, [
        [1, 1],
        [0, 0],
        [0, 0],
        [0, 0],
      ]),
    ).toThrow(/\[0, 0\] for the batch/);
    expect(() => tf.maxPool(image, 2, 0, 'valid')).toThrow(/whole numbers above 0/);
    expect(() => tf.maxPool(image, 2, 1, 2)).toThrow(/only padding/);
    expect(() => tf.depthwiseConv2d(image, filter, 2, 'same', 'NHWC', 2)).toThrow(/cannot both exceed 1/);
    expect(() => tf.conv2dTranspose(image, filter, [1, 9, 9, 1], 1, 'same')).toThrow(/Correct the output shape/);
  });

  test.each([
    ['ij,jk->ik', /axis 'j' has both size 3 and size 2/],
    ['ij->i', /1 terms for 2 operands/],
    ['ijk,ij->i', /'ijk' does not fit a tensor of rank 2/],
    ['ij,ij->k', /each label of the output/],
    ['ij,ij->ii', /each label of the output/],
    ['i1,ij->i', /with letters/],
    ['ii,jk->i', /axis 'i' has both size 2 and size 3/],
  ])("einsum('%s') is refused", (equation, message) => {
    expect(() => tf.einsum(equation, ones(2, 3), ones(2, 3))).toThrow(message);
  });

  test('an op with no gradient is named', () => {
    const crop = (x) => tf.image.cropAndResize(x, [[0, 0, 1, 1]], [0], [2, 2]);
    expect(() => tf.grad(crop)(ones(1, 3, 3, 1))).toThrow(/CropAndResize has none.*stopGradient/);
    expect(() => tf.grad((x) => tf.complex(x, x).abs())(ones(2))).toThrow(/has none/);
  });

  test('so is one with no second derivative', () => {
    const first = tf.grad((x) => tf.localResponseNormalization(x));
    expect(() => tf.grad(first)(ones(1, 1, 1, 3))).toThrow(/LRNGrad has none/);
  });

  test('a gradient for integers is refused', () => {
    expect(() => tf.grad((x) => x.toFloat().square())(tf.ones([2], 'int32'))).toThrow(/int32.*Cast it/);
  });

  test('a custom gradient of the wrong shape is refused', () => {
    const wrong = tf.customGrad((x) => ({ value: x.sum(), gradFunc: (dy) => dy }));
    expect(() => tf.grad(wrong)(ones(2))).toThrow(/is float32 \[\], but must be float32 \[2\]/);
  });
});
