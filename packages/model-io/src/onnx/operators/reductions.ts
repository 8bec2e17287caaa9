import * as tf from '@tensorflow/tfjs';
import { getRuntime } from '@x/tfjs-backend';
import { range, reshape, Value } from '../core/value.ts';
import { broadcast, int, integer, integers, need, operator, type Operator } from './operator.ts';

type T = tf.Tensor;
/** The axes stay. */
type Reduce = (x: T, axes: number[]) => T;

function reduced(x: Value, axes: number[], keeps: number, reduce: (x: T, axes: number[]) => T): Value | T {
  const y = x.like(reduce(x.stored, [...new Set(axes.map((axis) => x.storedAxis(axis)))].sort()));
  return keeps
    ? y
    : reshape(
        y.tensor,
        y.shape.filter((_, axis) => !axes.some((each) => x.axis(each) === axis)),
      );
}

/** `empty` is the result for no elements at all. */
function reduction(reduce: Reduce, empty: number): Operator {
  const attributes = { axes: integers, keepdims: 1, noop_with_empty_axes: 0 };
  return operator([1, 2], attributes, ([x, given]: [Value, Value?], attrs) => {
    const named = given?.numbers ?? attrs.axes ?? [];
    return reduced(
      x,
      named.length > 0 || attrs.noop_with_empty_axes ? named : range(x.rank),
      attrs.keepdims,
      (stored, axes) => {
        const { shape, dtype } = stored;
        if (stored.size === 0)
          return broadcast(
            tf.scalar(empty, dtype),
            shape.map((size, axis) => (axes.includes(axis) ? 1 : size)),
          );
        if (axes.length === 0) return reshape(reduce(tf.expandDims(stored), [0]), shape);
        const y = reduce(dtype === 'bool' ? tf.cast(stored, 'int32') : stored, axes);
        return y.dtype === dtype ? y : tf.cast(y, dtype);
      },
    );
  });
}

const sum: Reduce = (x, axes) => tf.sum(x, axes, true);
const float = (x: T): T => (x.dtype === 'float32' ? x : tf.cast(x, 'float32'));

/** At zero it has the gradient 0, as in PyTorch, and not NaN. */
function length(x: T, axes: number[]): T {
  const squares = sum(tf.square(float(x)), axes);
  const isZero = tf.equal(squares, 0);
  return tf.where(isZero, 0, tf.sqrt(tf.where(isZero, 1, squares)));
}

const extreme = (find: (x: T, axis: number) => T): Operator =>
  operator(1, { axis: 0, keepdims: 1, select_last_index: 0 }, ([x], { axis, keepdims, select_last_index }) =>
    reduced(x, [axis], keepdims, (stored, [along]) => {
      need(stored.shape[along!], 'the axis is empty');
      const places = select_last_index
        ? tf.sub(int(stored.shape[along!]! - 1), find(tf.reverse(stored, along), along!))
        : find(stored, along!);
      return reshape(places, stored.shape.with(along!, 1));
    }),
  );

const running = (cumulate: typeof tf.cumsum): Operator =>
  operator(2, { exclusive: 0, reverse: 0 }, ([x, axis], { exclusive, reverse }) =>
    x.like(cumulate(x.stored, x.storedAxis(axis.numbers[0]!), Boolean(exclusive), Boolean(reverse))),
  );

const withLast = (x: Value, axis: number): number[] => [
  ...x.axes.filter((each) => each !== x.axis(axis)),
  x.axis(axis),
];

export function softmax(kind: 'softmax' | 'logSoftmax', x: Value, axis: number, opset: number): Value {
  const normalize = getRuntime().tf[kind];
  if (opset >= 13 || x.axis(axis) === x.rank - 1)
    return new Value(normalize(x.laidOut(withLast(x, axis))), withLast(x, axis));
  // Older opsets take all axes from this one on together.
  return new Value(reshape(normalize(tf.reshape(x.tensor, [...x.shape.slice(0, axis), -1])), x.shape));
}

const normalized = (kind: 'softmax' | 'logSoftmax'): Operator =>
  operator(1, { axis: integer }, ([x], { axis }, { opset }) => softmax(kind, x, axis ?? (opset < 13 ? 1 : -1), opset));

export const reductions: Record<string, Operator> = {
  ReduceSum: reduction(sum, 0),
  ReduceMean: reduction((x, axes) => tf.mean(float(x), axes, true), NaN),
  ReduceProd: reduction((x, axes) => tf.prod(x, axes, true), 1),
  ReduceMax: reduction((x, axes) => tf.max(x, axes, true), -Infinity),
  ReduceMin: reduction((x, axes) => tf.min(x, axes, true), Infinity),
  ReduceL1: reduction((x, axes) => sum(tf.abs(x), axes), 0),
  ReduceL2: reduction(length, 0),
  ReduceSumSquare: reduction((x, axes) => sum(tf.mul(x, x), axes), 0),
  ReduceLogSum: reduction((x, axes) => tf.log(sum(float(x), axes)), -Infinity),
  ReduceLogSumExp: reduction((x, axes) => tf.logSumExp(float(x), axes, true), -Infinity),
  GlobalAveragePool: operator(1, {}, ([x]) =>
    reduced(x, range(x.rank).slice(2), 1, (y, axes) => tf.mean(y, axes, true)),
  ),
  GlobalMaxPool: operator(1, {}, ([x]) => reduced(x, range(x.rank).slice(2), 1, (y, axes) => tf.max(y, axes, true))),
  ArgMax: extreme(tf.argMax),
  ArgMin: extreme(tf.argMin),
  CumSum: running(tf.cumsum),
  CumProd: running(tf.cumprod),
  Softmax: normalized('softmax'),
  LogSoftmax: normalized('logSoftmax'),
  // Without `sorted` any order will do.
  TopK: operator(
    2,
    { axis: -1, largest: 1, sorted: 1 },
    ([x, k], { axis, largest }) => {
      const axes = withLast(x, axis);
      const signed = (y: T): T => (largest ? y : tf.neg(y));
      const { values, indices } = tf.topk(signed(x.laidOut(axes)), k.numbers[0]);
      return [new Value(signed(values), axes), new Value(indices, axes)];
    },
    { outputs: 2 },
  ),
};
