import * as tf from '@tensorflow/tfjs';
import { floatOp, gradient, INT32, kernel, mayFuse, runKernel, type Family, type StockKernel } from '../family.ts';
import { ints } from '../shapes.ts';
import { places, sumAtPlaces } from './places.ts';

function copyGradient(kernelName: string, dy: tf.Tensor, x: tf.Tensor, attrs: object): tf.Tensor {
  return tf.reshape(sumAtPlaces(dy, runKernel(kernelName, { x: places(x) }, attrs), x.size), x.shape);
}

/** The op lets `strides` be left out, which its kernels do not. */
const withStrides = (attrs: tf.StridedSliceAttrs): tf.StridedSliceAttrs => ({
  ...attrs,
  strides: attrs.strides ?? attrs.begin.map(() => 1),
});

/** The JavaScript kernel walks the wrong axes once one is dropped, so it slices with all kept, and then reshapes. */
function sliceThenReshape(x: tf.Tensor, attrs: tf.StridedSliceAttrs, stock: StockKernel): tf.Tensor {
  const { beginMask, endMask, ellipsisMask, newAxisMask, shrinkAxisMask } = attrs;
  const masks = [beginMask, endMask, ellipsisMask, newAxisMask, shrinkAxisMask] as const;
  const { begin, end, strides, finalShape } = tf.slice_util.sliceInfo(
    x.shape,
    attrs.begin,
    attrs.end,
    attrs.strides,
    ...masks,
  );
  if (finalShape.includes(0)) return tf.zeros(finalShape, x.dtype);
  // A backward slice through the first element ends at -1, which the kernel would read as the last.
  const runsOut = end.reduce((mask, stop, axis) => (stop < 0 ? mask | (1 << axis) : mask), 0);
  const plain = {
    begin,
    end,
    strides,
    beginMask: 0,
    endMask: runsOut,
    ellipsisMask: 0,
    newAxisMask: 0,
    shrinkAxisMask: 0,
  };
  return tf.reshape(stock({ x }, plain), finalShape);
}

function stridedSliceGradient(dy: tf.Tensor, x: tf.Tensor, attrs: tf.StridedSliceAttrs): tf.Tensor {
  if (!mayFuse()) return copyGradient(tf.StridedSlice, dy, x, attrs);
  return floatOp('StridedSliceGrad', [...[x.shape, attrs.begin, attrs.end, attrs.strides].map(ints), dy], {
    Index: INT32,
    begin_mask: attrs.beginMask,
    end_mask: attrs.endMask,
    ellipsis_mask: attrs.ellipsisMask,
    new_axis_mask: attrs.newAxisMask,
    shrink_axis_mask: attrs.shrinkAxisMask,
  });
}

function mirrorPadGradient(dy: tf.Tensor, x: tf.Tensor, attrs: tf.MirrorPadAttrs): tf.Tensor {
  if (!mayFuse()) return copyGradient(tf.MirrorPad, dy, x, attrs);
  const paddings = tf.tensor2d(attrs.paddings, [x.rank, 2], 'int32');
  return floatOp('MirrorPadGrad', [dy, paddings], { Tpaddings: INT32, mode: attrs.mode.toUpperCase() });
}

export const slices: Family = {
  gradients: [
    gradient(tf.StridedSlice, ['x'], (dy, { x }, attrs: tf.StridedSliceAttrs) => ({
      x: () => stridedSliceGradient(dy, x, withStrides(attrs)),
    })),
    gradient(tf.MirrorPad, ['x'], (dy, { x }, attrs: tf.MirrorPadAttrs) => ({
      x: () => mirrorPadGradient(dy, x, attrs),
    })),
    gradient(tf.TensorScatterUpdate, ['tensor', 'indices', 'updates'], (dy, { tensor, indices, updates }) => {
      // Of several updates to one place, only the one that stays gets a gradient.
      const sources = tf.tensorScatterUpdate(places(tensor), indices, places(updates, tensor.size));
      const both = tf.reshape(sumAtPlaces(dy, sources, tensor.size + updates.size), [-1]);
      return {
        tensor: () => tf.reshape(tf.slice(both, 0, tensor.size), tensor.shape),
        updates: () => tf.reshape(tf.slice(both, tensor.size, updates.size), updates.shape),
      };
    }),
  ],
  kernels: [
    kernel<'x', tf.StridedSliceAttrs>(
      tf.StridedSlice,
      (inputs, attrs, stock) => stock(inputs, withStrides(attrs)),
      'tensorflow',
    ),
    kernel<'x', tf.StridedSliceAttrs>(
      tf.StridedSlice,
      ({ x }, attrs, stock) => sliceThenReshape(x, withStrides(attrs), stock),
      'cpu',
    ),
  ],
};
