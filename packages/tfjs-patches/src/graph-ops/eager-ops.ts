import * as tf from '@tensorflow/tfjs';
import { NodeError, type Convolution, type OpName, type Pooling, type Resize } from '@x/graph';
import { runKernel } from '../base/engine.ts';

type T = tf.Tensor;
type EagerOp = (inputs: never, attrs: never) => T | T[];
type Shaped = { shape: number[] };
type Axis = { axis: number };
type Axes = { axes: number[] };

/** The ops that tfjs has under the same name. */
const SAME =
  `neg abs sign floor ceil round exp expm1 log log1p sqrt rsqrt square sin cos tan asin acos atan atan2 sinh cosh tanh
  asinh acosh atanh sigmoid erf isNaN relu relu6 elu selu softplus add sub div floorDiv mod pow equal less lessEqual
  complex real imag softmax` as const;

const direct =
  (op: (...inputs: never[]) => T): EagerOp =>
  (inputs: never[]) =>
    op(...inputs);

/** tfjs has no xor, and multiplies integers as doubles, which loses their low bits. */
function onWords(combine: (a: number, b: number) => number, onOthers?: (a: T, b: T) => T): EagerOp {
  return ([a, b]: [T, T]) => {
    if (a.dtype !== 'int32') return onOthers!(a, b);
    const shape = tf.backend_util.assertAndGetBroadcastShape(a.shape, b.shape);
    if (shape.includes(0)) return tf.zeros(shape, 'int32');
    const [left, right] = [a, b].map((x) => tf.broadcastTo(x, shape).dataSync() as Int32Array);
    return tf.tensor(
      left!.map((word, index) => combine(word, right![index]!)),
      shape,
      'int32',
    );
  };
}

function mulHigh(a: number, b: number): number {
  // The product as a double is off by far less than 2 ** 31, and its low word is known exactly.
  return Math.round(((a >>> 0) * (b >>> 0) - (Math.imul(a, b) >>> 0)) / 2 ** 32);
}

function convolve(part: 0 | 1 | 2, inputs: object, { depthwise, strides, pad }: Convolution, shape: object = {}): T {
  const plain =
    strides.length === 2
      ? [tf.Conv2D, tf.Conv2DBackpropInput, tf.Conv2DBackpropFilter]
      : [tf.Conv3D, tf.Conv3DBackpropInputV2, tf.Conv3DBackpropFilterV2];
  const kernels = depthwise
    ? [tf.DepthwiseConv2dNative, tf.DepthwiseConv2dNativeBackpropInput, tf.DepthwiseConv2dNativeBackpropFilter]
    : plain;
  return runKernel(kernels[part]!, inputs, { strides, pad, ...shape });
}

function pool(suffix: string, inputs: object, { kind, window, strides, pad }: Pooling): T {
  const name = `${kind === 'max' ? 'Max' : 'Avg'}Pool${window.length === 3 ? '3D' : ''}${suffix}`;
  return runKernel(name, inputs, {
    filterSize: window,
    strides,
    pad,
    dataFormat: window.length === 3 ? 'NDHWC' : 'NHWC',
  });
}

const resizeKernel = ({ method }: Resize): string =>
  method === 'bilinear' ? tf.ResizeBilinear : tf.ResizeNearestNeighbor;

const table = {
  constant: (_, { values, shape, dtype }: Shaped & { values: number[]; dtype: tf.DataType }) =>
    tf.tensor(values, shape, dtype),
  iota: (_, { size }: { size: number }) => tf.range(0, size, 1, 'int32'),
  mul: onWords(Math.imul, (a, b) => tf.mul(a, b)),
  and: onWords(
    (a, b) => a & b,
    (a, b) => tf.logicalAnd(a, b),
  ),
  xor: onWords(
    (a, b) => a ^ b,
    (a, b) => tf.notEqual(a, b),
  ),
  mulHigh: onWords(mulHigh),
  not: direct(tf.logicalNot),
  or: direct(tf.logicalOr),
  max: direct(tf.maximum),
  min: direct(tf.minimum),
  select: direct(tf.where),
  cast: ([x]: [T], { dtype }: { dtype: tf.DataType }) => tf.cast(x, dtype),
  fft: ([x]: [T], { inverse }: { inverse: boolean }) => (inverse ? tf.ifft(x) : tf.fft(x)),
  check([x, valid]: [T, T], { message }: { message: string }) {
    if (valid.dataSync().includes(0)) throw new NodeError(message);
    return tf.clone(x);
  },

  reshape: ([x]: [T], { shape }: Shaped) => tf.reshape(x, shape),
  broadcast: ([x]: [T], { shape }: Shaped) =>
    shape.includes(0) ? tf.zeros(shape, x.dtype) : runKernel(tf.BroadcastTo, { x }, { shape }),
  transpose: ([x]: [T], { order }: { order: number[] }) => tf.transpose(x, order),
  slice([x]: [T], { starts, strides, shape }: Record<'starts' | 'strides' | 'shape', number[]>) {
    if (shape.includes(0)) return tf.zeros(shape, x.dtype);
    return tf.stridedSlice(
      x,
      starts,
      starts.map((start, axis) => start + (shape[axis]! - 1) * strides[axis]! + 1),
      strides,
    );
  },
  pad: ([x, filler]: [T, T], { paddings }: { paddings: [number, number][] }) =>
    tf.pad(x, paddings, filler.dataSync()[0]),
  concat: (parts: T[], { axis }: Axis) => tf.concat(parts, axis),
  split: ([x]: [T], { sizes, axis }: Axis & { sizes: number[] }) => tf.split(x, sizes, axis),
  stack: (parts: T[], { axis }: Axis) => tf.stack(parts, axis),
  unstack: ([x]: [T], { axis }: Axis) => tf.unstack(x, axis),
  tile: ([x]: [T], { copies }: { copies: number[] }) => tf.tile(x, copies),
  reverse: ([x]: [T], { axes }: Axes) => tf.reverse(x, axes),
  gather: ([x, indices]: [T, T], { axis, batchDims }: Axis & { batchDims: number }) =>
    tf.gather(x, indices, axis, batchDims),
  scatterAdd: ([rows, indices]: [T, tf.Tensor1D], { size }: { size: number }) =>
    rows.size === 0 ? tf.zeros(rows.shape.with(0, size), rows.dtype) : tf.unsortedSegmentSum(rows, indices, size),
  scatterSet: ([x, rows, indices]: [T, T, T]) => tf.tensorScatterUpdate(x, tf.expandDims(indices, 1), rows),

  reduce: ([x]: [T], { kind, axes }: Axes & { kind: 'sum' | 'prod' | 'max' | 'min' }) => tf[kind](x, axes, true),
  mean: ([x]: [T], { axes }: Axes) => tf.mean(x, axes, true),
  argMax: ([x]: [T], { axis }: Axis) => tf.argMax(x, axis),
  cumulate: (
    [x]: [T],
    { kind, axis, exclusive, reverse }: Axis & { kind: 'sum' | 'prod'; exclusive: boolean; reverse: boolean },
  ) => tf[`cum${kind}`](x, axis, exclusive, reverse),
  topK: ([x]: [T], { k }: { k: number }) => Object.values(tf.topk(x, k)),

  matMul: ([a, b]: [T, T], { transposeA, transposeB }: Record<string, boolean>) =>
    tf.matMul(a, b, transposeA, transposeB),
  conv: ([x, filter]: T[], attrs: Convolution) => convolve(0, { x, filter }, attrs),
  convInputGrad: ([dy, filter]: T[], attrs: Convolution & Shaped) =>
    convolve(1, { dy, filter }, attrs, { inputShape: attrs.shape }),
  convFilterGrad: ([x, dy]: T[], attrs: Convolution & Shaped) =>
    convolve(2, { x, dy }, attrs, { filterShape: attrs.shape }),
  pool: ([x]: T[], attrs: Pooling) => pool('', { x }, attrs),
  poolGrad: ([x, dy]: T[], attrs: Pooling) => pool('Grad', { dy, input: x, output: pool('', { x }, attrs) }, attrs),
  resize: ([images]: T[], attrs: Resize) => runKernel(resizeKernel(attrs), { images }, attrs),
  resizeGrad: ([dy]: [T], attrs: Resize) =>
    runKernel(`${resizeKernel(attrs)}Grad`, { dy, images: tf.zeros(dy.shape.toSpliced(1, 2, ...attrs.size)) }, attrs),
} satisfies Partial<Record<OpName, EagerOp>>;

/** For each primitive, and each composite that tfjs has an op for, that op. */
export const eagerOps: Record<string, EagerOp | undefined> = {
  ...Object.fromEntries(SAME.split(/\s+/).map((name) => [name, direct(tf[name as 'neg'])])),
  ...table,
};
