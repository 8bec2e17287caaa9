import * as tf from '@tensorflow/tfjs';
import { sizeOf } from '@x/graph';
import { inJavaScript } from '../base/engine.ts';
import { graphOp } from '../graph-ops/graph-op.ts';
import { gradient, kernel, type Family, type StockKernel } from './family.ts';
import { places, sumAtPlaces } from './places.ts';

/** The op lets `strides` be left out, which its kernels do not. */
const withStrides = (attrs: tf.StridedSliceAttrs): tf.StridedSliceAttrs => ({
  ...attrs,
  strides: attrs.strides ?? attrs.begin.map(() => 1),
});

/** A strided slice as one with positive strides that keeps every axis, then a reversal, then a reshape. */
function plan(
  x: tf.Tensor,
  attrs: tf.StridedSliceAttrs,
): { starts: number[]; strides: number[]; shape: number[]; reversed: number[]; finalShape: number[] } {
  const { beginMask, endMask, ellipsisMask, newAxisMask, shrinkAxisMask } = attrs;
  const masks = [beginMask, endMask, ellipsisMask, newAxisMask, shrinkAxisMask] as const;
  const { begin, end, strides, finalShape } = tf.slice_util.sliceInfo(
    x.shape,
    attrs.begin,
    attrs.end,
    withStrides(attrs).strides,
    ...masks,
  );
  const shape = strides.map((stride, axis) => Math.max(0, Math.ceil((end[axis]! - begin[axis]!) / stride)));
  return {
    shape,
    finalShape,
    starts: strides.map((stride, axis) => begin[axis]! + Math.min(0, (shape[axis]! - 1) * stride)),
    strides: strides.map(Math.abs),
    reversed: [...strides.keys()].filter((axis) => strides[axis]! < 0),
  };
}

const reverse = (x: tf.Tensor, axes: number[]): tf.Tensor => (axes.length > 0 ? tf.reverse(x, axes) : x);

/** The JavaScript kernel walks the wrong axes once one is dropped, so it gets only plain slices. */
function stridedSlice({ x }: { x: tf.Tensor }, attrs: tf.StridedSliceAttrs, stock: StockKernel): tf.Tensor {
  const { starts, strides, shape, reversed, finalShape } = plan(x, attrs);
  if (finalShape.includes(0)) return tf.zeros(finalShape, x.dtype);
  const end = starts.map((start, axis) => start + (shape[axis]! - 1) * strides[axis]! + 1);
  const masks = { beginMask: 0, endMask: 0, ellipsisMask: 0, newAxisMask: 0, shrinkAxisMask: 0 };
  const isGraphs = !inJavaScript() && x.dtype !== 'string';
  const sliced = isGraphs
    ? graphOp('slice', [x], { starts, strides, shape })
    : stock({ x }, { begin: starts, end, strides, ...masks });
  return tf.reshape(reverse(sliced, reversed), finalShape);
}

function stridedSliceGradient(dy: tf.Tensor, x: tf.Tensor, attrs: tf.StridedSliceAttrs): tf.Tensor {
  if (dy.size === 0) return tf.zerosLike(x);
  const { starts, strides, shape, reversed } = plan(x, attrs);
  const spread = strides.reduce(
    (dx, stride, axis) => {
      if (stride === 1) return dx;
      const rows = tf.reshape(dx, [sizeOf(dx.shape.slice(0, axis + 1)), 1, -1]);
      const spaced = tf.reshape(padAlong(rows, 1, 0, stride - 1), dx.shape.with(axis, shape[axis]! * stride));
      return along(spaced, axis, 0, (shape[axis]! - 1) * stride + 1);
    },
    reverse(tf.reshape(dy, shape), reversed),
  );
  return tf.pad(
    spread,
    starts.map((start, axis) => [start, x.shape[axis]! - start - spread.shape[axis]!]),
  );
}

const along = (x: tf.Tensor, axis: number, start: number, size: number): tf.Tensor =>
  tf.slice(x, x.shape.map(() => 0).with(axis, start), x.shape.with(axis, size));

const padAlong = (x: tf.Tensor, axis: number, before: number, after: number): tf.Tensor =>
  tf.pad(
    x,
    x.shape.map((_, each) => (each === axis ? [before, after] : [0, 0])),
  );

/** Each border's gradient is folded back onto the elements that it mirrors. */
function mirrorPadGradient(dy: tf.Tensor, x: tf.Tensor, { paddings, mode }: tf.MirrorPadAttrs): tf.Tensor {
  const edge = mode === 'reflect' ? 1 : 0;
  return paddings.reduce((dx, [before, after], axis) => {
    const size = x.shape[axis]!;
    const folded = (start: number, count: number, place: number): tf.Tensor[] =>
      count === 0 ? [] : [padAlong(tf.reverse(along(dx, axis, start, count), axis), axis, place, size - place - count)];
    const borders = [...folded(0, before, edge), ...folded(before + size, after, size - edge - after)];
    return borders.reduce((sum, border) => tf.add(sum, border), along(dx, axis, before, size));
  }, dy);
}

export const slices: Family = {
  gradients: [
    gradient(tf.StridedSlice, ['x'], (dy, { x }, attrs: tf.StridedSliceAttrs) => ({
      x: () => stridedSliceGradient(dy, x, attrs),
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
  kernels: [kernel(tf.StridedSlice, stridedSlice)],
};
