import * as tf from '@tensorflow/tfjs';
import { runKernel } from '../base/engine.ts';
import { moveAxis } from '../base/shapes.ts';
import { graphOp } from '../graph-ops/graph-op.ts';
import { gradient, kernel, type Family, type KernelRepair } from './family.ts';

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
function kernels(forward: string, backward: string, method: string): KernelRepair[] {
  return [
    kernel<'dy' | 'images', Attrs>(
      backward,
      ({ dy, images }, { alignCorners, halfPixelCenters }) =>
        graphOp('resizeGrad', [dy], { method, size: images.shape.slice(1, 3), alignCorners, halfPixelCenters }),
      'executor',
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
    ...kernels(tf.ResizeBilinear, tf.ResizeBilinearGrad, 'bilinear'),
    ...kernels(tf.ResizeNearestNeighbor, tf.ResizeNearestNeighborGrad, 'nearest'),
  ],
};
