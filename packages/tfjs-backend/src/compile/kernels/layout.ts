import * as tf from '@tensorflow/tfjs';
import { sizeOf, type DType, type Shape, type Value } from '@x/graph';
import { axesOf, axisOf, type Named, type Translations, type Translator, type X } from './translation.ts';

const filled = (b: Translator, shape: Shape, value: number, dtype: DType): Value =>
  b.broadcast(b.number(value, dtype), shape);

/** Makes a vector of `count` numbers that begin at `start` and lie `step` apart. */
function steps(b: Translator, count: number, start: number, step: number, dtype: DType): Value {
  return b.add(b.mul(b.cast(b.op('iota', [], { size: count }), dtype), b.number(step, dtype)), b.number(start, dtype));
}

/** Turns each tuple of indices into the first axes of `shape` into one row-major index. */
function flatIndices(b: Translator, indices: Value, shape: Shape, length = indices.shape.at(-1)!): Value {
  const tuples = b.reshape(indices, [sizeOf(indices.shape) / length, length]);
  const sizes = shape.slice(0, length);
  const ints = (values: number[]): Value => b.constant(values, [length], 'int32');
  const isInside = b.op('and', [b.op('lessEqual', [0, tuples]), b.op('less', [tuples, ints(sizes)])]);
  const valid = b.op('check', [tuples, isInside], { message: `An index is not in [${sizes.join(', ')}]` });
  return b.reshape(b.reduce('sum', b.mul(valid, ints(sizes.map((_, axis) => sizeOf(sizes.slice(axis + 1))))), [1]), [
    tuples.shape[0]!,
  ]);
}

/** Flattens a scatter's arguments into a vector of indices and a matrix with one row of updates for each. */
function scattered(
  b: Translator,
  indices: Value,
  updates: Value,
  shape: Shape,
): { rows: Value; places: Value; size: number } {
  const length = indices.shape.length > 1 ? indices.shape.at(-1)! : 1;
  const places = flatIndices(b, indices, shape, length);
  return {
    places,
    rows: b.reshape(updates, [places.shape[0]!, sizeOf(shape.slice(length))]),
    size: sizeOf(shape.slice(0, length)),
  };
}

function crop(b: Translator, x: Value, crops: number[][]): Value {
  return crops.reduce((y, [before, after], i) => b.narrow(y, i + 1, before!, y.shape[i + 1]! - before! - after!), x);
}

export const layout: Translations = {
  Identity: (_, { x }: X) => x,
  Reshape: (b, { x }: X, { shape }: tf.ReshapeAttrs) =>
    b.reshape(x, tf.util.inferFromImplicitShape(shape, sizeOf(x.shape))),
  Transpose: (b, { x }: X, { perm }: tf.TransposeAttrs) => b.transpose(x, perm),
  Reverse: (b, { x }: X, { dims }: tf.ReverseAttrs) => b.op('reverse', [x], { axes: axesOf(dims, x) }),
  FlipLeftRight: (b, { image }: Named<'image'>) => b.op('reverse', [image], { axes: [2] }),
  Concat: (b, parts: Value[], { axis }: tf.ConcatAttrs) => b.concat(parts, axisOf(axis, parts[0]!)),
  Pack: (b, parts: Value[], { axis }: tf.PackAttrs) =>
    b.op('stack', parts, { axis: axisOf(axis, parts[0]!, parts[0]!.shape.length + 1) }),
  Unpack: (b, { value }: Named<'value'>, { axis }: tf.UnpackAttrs) =>
    b.apply('unstack', [value], { axis: axisOf(axis, value) }),
  SplitV(b, { x }: X, { numOrSizeSplits: sizes, axis }: tf.SplitVAttrs) {
    const along = axisOf(axis, x);
    return b.split(x, tf.backend_util.prepareSplitSize(x as tf.Tensor, sizes, along), along);
  },
  Slice(b, { x }: X, { begin, size }: tf.SliceAttrs) {
    const [starts, shape] = tf.backend_util.slice_util.parseSliceParams(x as tf.Tensor, begin, size);
    return b.op('slice', [x], { starts, shape, strides: x.shape.map(() => 1) });
  },
  Tile(b, { x }: X, { reps }: tf.TileAttrs) {
    const isBroadcast = reps.every((copies, axis) => copies === 1 || x.shape[axis] === 1);
    return isBroadcast
      ? b.broadcast(
          x,
          x.shape.map((size, axis) => size * reps[axis]!),
        )
      : b.op('tile', [x], { copies: reps });
  },
  PadV2: (b, { x }: X, { paddings, constantValue }: tf.PadV2Attrs) =>
    b.op('pad', [x, b.number(constantValue, x.dtype)], { paddings }),
  MirrorPad: (b, { x }: X, { paddings, mode }: tf.MirrorPadAttrs) =>
    paddings.reduce((y, [before, after], axis) => {
      const edge = mode === 'reflect' ? 1 : 0;
      const mirrored = (start: number, size: number): Value[] =>
        size ? [b.op('reverse', [b.narrow(y, axis, start, size)], { axes: [axis] })] : [];
      return b.concat([...mirrored(edge, before), y, ...mirrored(y.shape[axis]! - edge - after, after)], axis);
    }, x),
  SpaceToBatchND(b, { x }: X, { blockShape, paddings }: tf.SpaceToBatchNDAttrs) {
    const padded = b.op('pad', [x, 0], { paddings: x.shape.map((_, axis) => paddings[axis - 1] ?? [0, 0]) });
    const [shape, count] = [[...padded.shape], sizeOf(blockShape)];
    const blocks = b.reshape(padded, tf.backend_util.getReshaped(shape, blockShape, count, false));
    const moved = b.transpose(blocks, tf.backend_util.getPermuted(blocks.shape.length, blockShape.length, false));
    return b.reshape(moved, tf.backend_util.getReshapedPermuted(shape, blockShape, count, false));
  },
  BatchToSpaceND(b, { x }: X, { blockShape, crops }: tf.BatchToSpaceNDAttrs) {
    const [shape, count] = [[...x.shape], sizeOf(blockShape)];
    const blocks = b.reshape(x, tf.backend_util.getReshaped(shape, blockShape, count));
    const moved = b.transpose(blocks, tf.backend_util.getPermuted(blocks.shape.length, blockShape.length));
    return crop(b, b.reshape(moved, tf.backend_util.getReshapedPermuted(shape, blockShape, count)), crops);
  },
  DepthToSpace(b, { x }: X, { blockSize: size, dataFormat }: tf.DepthToSpaceAttrs) {
    const isLast = dataFormat === 'NHWC';
    const images = isLast ? x : b.transpose(x, [0, 2, 3, 1]);
    const [batch, height, width, depth] = images.shape as [number, number, number, number];
    const blocks = b.transpose(
      b.reshape(images, [batch, height, width, size, size, depth / size ** 2]),
      [0, 1, 3, 2, 4, 5],
    );
    const y = b.reshape(blocks, [batch, height * size, width * size, depth / size ** 2]);
    return isLast ? y : b.transpose(y, [0, 3, 1, 2]);
  },

  Fill: (b, _, { shape, value, dtype = 'float32' }: { shape: Shape; value: number; dtype?: DType }) =>
    filled(b, shape, value, dtype ?? 'float32'),
  ZerosLike: (b, { x }: X) => b.fill(x.shape, 0, x.dtype),
  OnesLike: (b, { x }: X) => b.fill(x.shape, 1, x.dtype),
  Range(b, _, { start, stop, step, dtype }: tf.RangeAttrs) {
    const stride = stop < start && step === 1 ? -1 : step;
    return steps(b, Math.max(0, Math.ceil((stop - start) / stride)), start, stride, dtype);
  },
  LinSpace: (b, _, { start, stop, num }: tf.LinSpaceAttrs) =>
    steps(b, num, start, (stop - start) / Math.max(num - 1, 1), 'float32'),
  OneHot: (b, { indices }: Named<'indices'>, { depth, onValue, offValue, dtype }: tf.OneHotAttrs) =>
    b.op('oneHot', [indices, b.number(onValue, dtype as DType), b.number(offValue, dtype as DType)], { depth }),
  Diag(b, { x }: X) {
    const size = sizeOf(x.shape);
    const places = b.op('iota', [], { size });
    return b.reshape(b.select(b.op('equal', [b.reshape(places, [size, 1]), places]), b.reshape(x, [size]), 0), [
      ...x.shape,
      ...x.shape,
    ]);
  },

  UnsortedSegmentSum: (
    b,
    { x, segmentIds }: Named<'x' | 'segmentIds'>,
    { numSegments }: tf.UnsortedSegmentSumAttrs,
  ) => {
    const count = sizeOf(segmentIds.shape);
    const rows = b.reshape(x, [count, ...x.shape.slice(segmentIds.shape.length)]);
    return b.op('scatterAdd', [rows, b.reshape(segmentIds, [count])], { size: numSegments });
  },
  GatherNd(b, { params, indices }: Named<'params' | 'indices'>) {
    const rest = params.shape.slice(indices.shape.at(-1));
    const rows = b.reshape(params, [sizeOf(params.shape.slice(0, indices.shape.at(-1))), ...rest]);
    const picked = b.op('gather', [rows, flatIndices(b, indices, params.shape)], { axis: 0, batchDims: 0 });
    return b.reshape(picked, [...indices.shape.slice(0, -1), ...rest]);
  },
  ScatterNd(b, { indices, updates }: Named<'indices' | 'updates'>, { shape }: tf.ScatterNdAttrs) {
    const { rows, places, size } = scattered(b, indices, updates, shape);
    return b.reshape(b.op('scatterAdd', [rows, places], { size }), shape);
  },
  TensorScatterUpdate(b, { tensor, indices, updates }: Named<'tensor' | 'indices' | 'updates'>) {
    const { rows, places, size } = scattered(b, indices, updates, tensor.shape);
    return b.reshape(b.op('scatterSet', [b.reshape(tensor, [size, rows.shape[1]!]), rows, places]), tensor.shape);
  },
  SparseToDense(
    b,
    inputs: Named<'sparseIndices' | 'sparseValues' | 'defaultValue'>,
    { outputShape }: tf.SparseToDenseAttrs,
  ) {
    const places = flatIndices(b, inputs.sparseIndices, outputShape, outputShape.length);
    const base = b.broadcast(inputs.defaultValue, [sizeOf(outputShape)]);
    return b.reshape(b.op('scatterSet', [base, b.broadcast(inputs.sparseValues, places.shape), places]), outputShape);
  },
};
