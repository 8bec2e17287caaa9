import * as tf from '@tensorflow/tfjs';
import { floatOp, gradient, kernel, runKernel, type Family, type KernelRepair } from '../family.ts';
import { ints, moveAxis } from '../shapes.ts';

type Attrs = tf.ResizeBilinearAttrs;

/** Resizing is linear along each axis, and resizing the identity matrix gives its weights. */
function transposedAlong(axis: number, forward: string, dy: tf.Tensor, size: number, attrs: Attrs): tf.Tensor {
  const newSize = dy.shape[axis]!;
  const images = tf.reshape(tf.eye(size), [1, size, 1, size]);
  const weights = tf.reshape(runKernel(forward, { images }, { ...attrs, size: [newSize, 1] }), [newSize, size]);
  const moved = moveAxis(dy, axis, 3);
  const product = tf.matMul(tf.reshape(moved, [-1, newSize]), weights);
  return moveAxis(tf.reshape(product, moved.shape.with(3, size)), 3, axis);
}

/** tfjs's own kernels for the gradient ignore `halfPixelCenters`. */
function kernels(forward: string, backward: string, original: (images: tf.Tensor) => tf.Tensor): KernelRepair[] {
  return [
    kernel<'dy' | 'images', Attrs>(
      backward,
      ({ dy, images }, { alignCorners, halfPixelCenters }) =>
        floatOp(backward, [dy, original(images)], {
          align_corners: alignCorners,
          half_pixel_centers: halfPixelCenters,
        }),
      'tensorflow',
    ),
    kernel<'dy' | 'images', Attrs>(
      backward,
      ({ dy, images }, attrs) =>
        [1, 2].reduce((dx, axis) => transposedAlong(axis, forward, dx, images.shape[axis]!, attrs), dy),
      'cpu',
    ),
  ];
}

const secondOrder = (forward: string, backward: string): tf.GradConfig =>
  gradient(backward, [], (ddx, _, attrs: Attrs) => ({
    dy: () => runKernel(forward, { images: ddx }, attrs),
    images: () => tf.zerosLike(ddx),
  }));

export const resize: Family = {
  gradients: [
    secondOrder(tf.ResizeBilinear, tf.ResizeBilinearGrad),
    secondOrder(tf.ResizeNearestNeighbor, tf.ResizeNearestNeighborGrad),
  ],
  kernels: [
    ...kernels(tf.ResizeBilinear, tf.ResizeBilinearGrad, (images) => images),
    ...kernels(tf.ResizeNearestNeighbor, tf.ResizeNearestNeighborGrad, (images) => ints(images.shape.slice(1, 3))),
  ],
};
