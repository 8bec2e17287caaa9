import { allocate, sameShape, sizeOf, type CompositeName, type PrimitiveName, type Shape } from '@x/graph';
import { Code } from '../library/signatures.ts';
import { elementwise } from './elementwise.ts';
import { named, type Lowering, type One, type Three, type Two, type Typed } from './lowering.ts';
import { random } from './random.ts';
import { windows } from './windows.ts';

type Axis = { axis: number };
type Axes = { axes: Shape };

const REDUCTIONS = { sum: 'Sum', prod: 'Prod', max: 'Max', min: 'Min' };
const MAX_BROADCAST_RANK = 5;

/** For each primitive, and each composite that TensorFlow has a kernel for, the TensorFlow ops that do it. */
export const lowerings: Record<PrimitiveName, Lowering> & Partial<Record<CompositeName, Lowering>> = {
  ...elementwise,
  ...windows,
  ...random,

  constant(e, _, { values }: { values: Shape }, type) {
    const elements = allocate(type);
    elements.set(values);
    return e.literal(type, elements);
  },
  iota: (e, _, { size }: { size: number }) => e.one('Range', [e.ints(0), e.ints(size), e.ints(1)]),
  fft: (e, inputs: One, { inverse }: { inverse: boolean }) => e.one(inverse ? 'IFFT' : 'FFT', inputs),
  check(e, [x, valid]: Two, { message }: { message: string }) {
    const all = e.one('All', [valid, e.ints([...valid.shape.keys()])]);
    const zero = e.one('CheckNumerics', [e.one('SelectV2', [all, e.scalar(0) as Typed, e.scalar(NaN) as Typed])], {
      message,
    });
    // Through its shape, `x` waits for the check, and is not copied.
    return e.one('Reshape', [x, e.one('AddV2', [e.ints(x.shape), e.one('Cast', [zero], { DstT: Code.int32 })])]);
  },

  reshape: (e, [x]: One, _, { shape }) => e.one('Reshape', [x, e.ints(shape)]),
  broadcast(e, [x]: One, _, { shape }) {
    if (x.shape.length === 0) return e.one('Fill', [e.ints(shape), x]);
    if (shape.length <= MAX_BROADCAST_RANK) return e.one('BroadcastTo', [x, e.ints(shape)]);
    const from = [...Array<number>(shape.length - x.shape.length).fill(1), ...x.shape];
    return e.one('Tile', [e.reshape(x, from) as Typed, e.ints(shape.map((size, axis) => size / from[axis]!))]);
  },
  tile: (e, [x]: One, { copies }: { copies: Shape }) => e.one('Tile', [x, e.ints(copies)]),
  transpose: (e, [x]: One, { order }: { order: Shape }) => e.one('Transpose', [x, e.ints(order)]),
  slice(e, [x]: One, { starts, strides }: Record<'starts' | 'strides', Shape>, { shape }) {
    if (strides.every((stride) => stride === 1)) return e.one('Slice', [x, e.ints(starts), e.ints(shape)]);
    const ends = starts.map((start, axis) => start + (shape[axis]! - 1) * strides[axis]! + 1);
    return e.one('StridedSlice', [x, e.ints(starts), e.ints(ends), e.ints(strides)]);
  },
  pad: (e, [x, filler]: Two, { paddings }: { paddings: Shape[] }) =>
    e.one('PadV2', [x, e.ints(paddings.flat(), [paddings.length, 2]), filler]),
  concat: (e, parts: Typed[], { axis }: Axis) =>
    parts.length === 1 ? e.one('Identity', parts) : e.one('ConcatV2', [parts, e.ints(axis)]),
  split: (e, [x]: One, { sizes, axis }: Axis & { sizes: Shape }) =>
    e.emit('SplitV', [x, e.ints(sizes), e.ints(axis)], { num_split: sizes.length }),
  stack: (e, parts: Typed[], { axis }: Axis) => e.one('Pack', [parts], { axis }),
  unstack: (e, [x]: One, { axis }: Axis) => e.emit('Unpack', [x], { axis, num: x.shape[axis]! }),
  reverse: (e, [x]: One, { axes }: Axes) => e.one('ReverseV2', [x, e.ints(axes)]),
  gather: (e, inputs: Two, { axis, batchDims }: Axis & { batchDims: number }) =>
    e.one('GatherV2', [...inputs, e.ints(axis)], { batch_dims: batchDims }),
  scatterAdd: (e, inputs: Two, { size }: { size: number }) => e.one('UnsortedSegmentSum', [...inputs, e.ints(size)]),
  scatterSet: (e, [x, rows, indices]: Three) =>
    e.one('TensorScatterUpdate', [x, e.reshape(indices, [...indices.shape, 1]) as Typed, rows]),
  oneHot: (e, [indices, on, off]: Three, { depth }: { depth: number }) =>
    e.one('OneHot', [indices, e.ints(depth), on, off]),

  reduce(e, [x]: One, { kind, axes }: Axes & { kind: keyof typeof REDUCTIONS }, { shape }) {
    const isPerChannel = axes.length > 0 && shape.at(-1)! > 1 && sameShape(axes, [...x.shape.keys()].slice(0, -1));
    if (kind !== 'sum' || !isPerChannel || x.dtype !== 'float32')
      return e.one(REDUCTIONS[kind], [x, e.ints(axes)], { keep_dims: true });
    return e.one('Reshape', [e.one('BiasAddGrad', [x]), e.ints(shape)]);
  },
  mean: (e, [x]: One, { axes }: Axes) => e.one('Mean', [x, e.ints(axes)], { keep_dims: true }),
  sumOfSquares: (e, inputs: One) => e.one('Mul', [e.one('L2Loss', inputs), e.scalar(2) as Typed]),
  argMax: (e, [x]: One, { axis }: Axis) => e.one('ArgMax', [x, e.ints(axis)], { output_type: Code.int32 }),
  cumulate: (
    e,
    [x]: One,
    { kind, axis, exclusive, reverse }: Axis & { kind: string; exclusive: boolean; reverse: boolean },
  ) => e.one(kind === 'sum' ? 'Cumsum' : 'Cumprod', [x, e.ints(axis)], { exclusive, reverse }),
  topK: (e, [x]: One, { k }: { k: number }) => e.emit('TopKV2', [x, e.ints(k)]),

  matMul: (e, [a, b]: Two, { transposeA, transposeB }: Record<'transposeA' | 'transposeB', boolean>) =>
    a.shape.length === 2 && b.shape.length === 2
      ? e.one('MatMul', [a, b], { transpose_a: transposeA, transpose_b: transposeB })
      : e.one('BatchMatMulV2', [a, b], { adj_x: transposeA, adj_y: transposeB }),
  linear: (e, [x, kernel, bias]: Three, { transposeB }: { transposeB?: boolean }) =>
    sizeOf(x.shape) > 0 && !transposeB
      ? e.one('_FusedMatMul', [x, kernel, [bias]], { fused_ops: 'BiasAdd' })
      : undefined,
  // oneDNN's softmax gives 0 where it should give NaN. One quick pass tells whether that can have happened.
  softmax(e, [x]: One) {
    const maxima = e.reduce('max', x, [x.shape.length - 1]) as Typed;
    const isSuspect = e.one('IsNan', [e.one('L2Loss', [e.sub(maxima, maxima) as Typed])]);
    return e.when(isSuspect, [e.one('Softmax', [x]), x], ([, logits]) =>
      e.one('Exp', [e.one('LogSoftmax', [logits!])]),
    );
  },
  logSoftmax: named('LogSoftmax'),
  crossEntropy(e, [logits, labels]: Two) {
    const counts = e.op('lessEqual', [0, labels]);
    const [losses, gradient] = e.emit('SparseSoftmaxCrossEntropyWithLogits', [
      logits,
      e.op('max', [labels, 0]) as Typed,
    ]);
    return [
      e.select(counts, { ...losses!, dtype: 'float32', shape: labels.shape }, 0),
      e.select(e.reshape(counts, [...labels.shape, 1]), { ...gradient!, dtype: 'float32', shape: logits.shape }, 0),
    ] as Typed[];
  },
};
