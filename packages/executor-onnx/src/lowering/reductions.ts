import { sizeOf, type Shape, type Value } from '@x/graph';
import { typed, type Emit, type Lowering, type One, type Three, type Two, type Typed } from './lowering.ts';

type Axis = { axis: number };
type Kind = keyof typeof REDUCTIONS;

const REDUCTIONS = { sum: 'ReduceSum', prod: 'ReduceProd', max: 'ReduceMax', min: 'ReduceMin' };
const NEUTRAL = { sum: 0, prod: 1, max: -Infinity, min: Infinity };

const swapped = (e: Emit, x: Value): Typed => {
  const axes = [...x.shape.keys()];
  return e.transpose(x, [...axes.slice(0, -2), ...axes.slice(-2).reverse()]) as Typed;
};

/** ONNX has no cumulative product at our opset. Each round doubles the run of factors that a place holds. */
function cumulativeProduct(e: Emit, x: Value, axis: number, exclusive: boolean, reverse: boolean): Value {
  const length = x.shape[axis]!;
  const shift = (y: Value, by: number): Value => {
    const parts = [e.fill(y.shape.with(axis, by), 1, y.dtype), e.narrow(y, axis, reverse ? by : 0, length - by)];
    return e.concat(reverse ? parts.reverse() : parts, axis);
  };
  let product = exclusive ? shift(x, 1) : x;
  for (let run = 1; run < length; run *= 2) product = e.mul(product, shift(product, run));
  return product;
}

/** The ops that sum, or otherwise look along an axis. */
export const reductions = {
  reduce(e, [x]: One, { kind, axes }: { kind: Kind; axes: Shape }, { shape, dtype }) {
    if (sizeOf(x.shape) === sizeOf(shape)) return x;
    if (sizeOf(x.shape) === 0) return e.fill(shape, NEUTRAL[kind], dtype);
    // WebGPU reduces in floats, which lose the digits of large integers. It has no doubles, so these go to the CPU.
    if (e.target === 'webgpu' && dtype === 'int32')
      return e.convert(e.convert(e.one(REDUCTIONS[kind], [e.convert(x, 'float64'), e.longs(axes)]), 'int64'), 'int32');
    const isOverRows = x.shape.every((size, axis) => size === 1 || axes.includes(axis) === axis < x.shape.length - 1);
    // The CPU's own sum of short rows is many times slower than a product.
    if (e.target === 'cpu' && kind === 'sum' && dtype === 'float32' && isOverRows && sizeOf(x.shape) > 4096) {
      const rows = sizeOf(x.shape) / sizeOf(shape);
      return e.reshape(e.matMul(e.fill([1, rows], 1), e.reshape(x, [rows, sizeOf(shape)])), shape);
    }
    const result = typed(e.one(REDUCTIONS[kind], [x, e.longs(axes)]), shape, dtype);
    if (kind === 'sum' || kind === 'prod' || dtype === 'int32' || e.target === 'portable') return result;
    // Those two pass over NaN. A sum of magnitudes is NaN only where it meets one.
    const total = e.reduce('sum', e.op('abs', [x]), axes);
    return e.select(e.op('equal', [total, total]), result, total);
  },
  mean: (e, [x]: One, { axes }: { axes: Shape }) =>
    e.target === 'portable' && axes.length > 0 && sizeOf(x.shape) > 0
      ? e.one('ReduceMean', [x, e.longs(axes)])
      : undefined,
  argMax: (e, [x]: One, { axis }: Axis) => e.convert(e.one('ArgMax', [x], { axis, keepdims: 0 }), 'int32'),
  cumulate: (
    e,
    [x]: One,
    { kind, axis, exclusive, reverse }: Axis & { kind: Kind; exclusive: boolean; reverse: boolean },
  ) =>
    kind === 'prod'
      ? cumulativeProduct(e, x, axis, exclusive, reverse)
      : e.one('CumSum', [x, e.scalar(axis, 'int32') as Typed], {
          exclusive: Number(exclusive),
          reverse: Number(reverse),
        }),
  topK(e, [x]: One, { k }: { k: number }) {
    const [values, places] = e.emit('TopK', [x, e.longs([k])], {}, 2);
    return [values!, e.convert(places!, 'int32')];
  },

  matMul(e, [a, b]: Two, { transposeA, transposeB }: Record<'transposeA' | 'transposeB', boolean>, { shape, dtype }) {
    if (sizeOf(a.shape) === 0) return e.fill(shape, 0, dtype);
    const flags = { transA: Number(transposeA), transB: Number(transposeB) };
    if ((transposeA || transposeB) && dtype === 'float32') {
      if (shape.length === 2) return e.one('Gemm', [a, b], flags);
      if (e.target === 'cpu') return e.one('com.microsoft:FusedMatMul', [a, b], flags);
    }
    return e.one('MatMul', [transposeA ? swapped(e, a) : a, transposeB ? swapped(e, b) : b]);
  },
  linear: (e, inputs: Three, { transposeB }: { transposeB?: boolean }) =>
    sizeOf(inputs[0].shape) > 0 ? e.one('Gemm', inputs, transposeB ? { transB: 1 } : {}) : undefined,
  softmax: (e, inputs: One) => (e.target === 'webgpu' ? undefined : e.one('Softmax', inputs)),
  logSoftmax: (e, inputs: One) => (e.target === 'webgpu' ? undefined : e.one('LogSoftmax', inputs)),
  crossEntropy(e, [logits, labels]: Two) {
    const [rows, classes] = logits.shape as [number, number];
    if (e.target !== 'cpu' || classes === 0) return undefined;
    // A check of the labels fails only after the run.
    const places = e.reshape(e.op('clip', [labels, e.scalar(0, 'int32'), classes - 1]), [rows, 1]) as Typed;
    const chosen = e.one('GatherElements', [e.op('logSoftmax', [logits]) as Typed, places], { axis: 1 });
    const inputs = [e.op('softmax', [logits]), places, e.fill([rows, 1], -1)] as Three;
    const gradient = typed(e.one('ScatterElements', inputs, { axis: 1, reduction: 'add' }), logits.shape);
    const counts = e.op('lessEqual', [0, labels]);
    return [
      e.select(counts, e.op('neg', [e.reshape(typed(chosen, [rows, 1]), [rows])]), 0),
      e.select(e.reshape(counts, [rows, 1]), gradient, 0),
    ];
  },
} satisfies Record<string, Lowering>;
