import * as tf from '@tensorflow/tfjs';
import { sizeOf } from '@x/graph';
import { graphOp, offTape } from '@x/tfjs-patches/internal';
import { checkedShape } from '../core/limits.ts';
import { range, reshape, type Value } from '../core/value.ts';
import { int, iota, narrow, need, oneOf, operator, type Operator } from './operator.ts';

type T = tf.Tensor;
type Reduction = 'none' | 'add' | 'mul' | 'max' | 'min';

const fromStart = (indices: T, size: T): T => tf.where(tf.less(indices, int(0)), tf.add(indices, size), indices);

/** Once indices into several axes are one number, one that is out of range could pass for another. */
function checked(indices: T, size: T): T {
  const places = fromStart(indices, size);
  const isInside = tf.logicalAnd(tf.greaterEqual(places, int(0)), tf.less(places, size));
  return offTape(() => graphOp('check', [places, isInside], { message: 'An index is out of range' }));
}

const stridesOf = (shape: number[]): number[] => shape.map((_, axis) => sizeOf(shape.slice(axis + 1)));

/** For each index along `axis`, its place in the flattened data. */
function elementPlaces(data: Value, indices: T, axis: number): T {
  need(
    indices.rank === data.rank && indices.shape.every((size, at) => at === axis || size <= data.shape[at]!),
    'the indices must fit the data',
  );
  const terms = stridesOf(data.shape).map((stride, at) =>
    tf.mul(at === axis ? checked(indices, int(data.shape[at]!)) : iota(indices.shape[at]!, at, data.rank), int(stride)),
  );
  return terms.reduce((sum, term) => tf.add(sum, term));
}

/** For each tuple of indices into the axes after the first `batchDims`, its row among the data's rows. */
function tupleRows(data: Value, indices: T, batchDims: number): { rows: T; places: T; rest: number[] } {
  const end = batchDims + indices.shape.at(-1)!;
  need(batchDims >= 0 && batchDims < indices.rank && end <= data.rank, 'the indices must fit the data');
  const [sizes, rest] = [data.shape.slice(batchDims, end), data.shape.slice(end)];
  const within = tf.sum(
    tf.mul(checked(indices, tf.tensor1d(sizes, 'int32')), tf.tensor1d(stridesOf(sizes), 'int32')),
    -1,
  );
  const batch = data.shape.slice(0, batchDims);
  const first = tf.reshape(
    tf.mul(iota(sizeOf(batch)), int(sizeOf(sizes))),
    within.shape.map((_, axis) => batch[axis] ?? 1),
  );
  const rows = reshape(data.tensor, [sizeOf(data.shape.slice(0, end)), sizeOf(rest)]);
  return { rows, rest, places: batchDims ? tf.add(within, first) : within };
}

function pick(x: T, indices: T, axis = 0): T {
  const shape = checkedShape(x.shape.toSpliced(axis, 1, ...indices.shape));
  if (shape.includes(0)) return tf.zeros(shape, x.dtype);
  need(x.size > 0, 'an empty axis has nothing to pick');
  return reshape(tf.gather(x, reshape(indices, [indices.size]), axis), shape);
}

/** Writes updates into the rows of a matrix, in ops that all have a gradient. */
function scatter(rows: T, given: T, updated: T, reduction: Reduction): T {
  const [count, width] = rows.shape as [number, number];
  const [places, updates] = [reshape(given, [given.size]) as tf.Tensor1D, reshape(updated, [given.size, width])];
  if (updates.size === 0) return rows;
  if (reduction === 'add') return tf.add(rows, tf.unsortedSegmentSum(updates, places, count));
  if (reduction === 'none') {
    const sources = tf.tensorScatterUpdate(
      iota(count),
      tf.expandDims(places, 1),
      tf.add(iota(places.size), int(count)),
    );
    return tf.gather(tf.concat([rows, updates]), sources);
  }
  checkedShape([places.size + 1, count, width]);
  const hits = tf.equal(tf.reshape(places, [-1, 1, 1]), iota(count, 1, 3));
  const offered = tf.where(hits, tf.expandDims(updates, 1), reduction === 'mul' ? tf.scalar(1, rows.dtype) : rows);
  return tf[reduction === 'mul' ? 'prod' : reduction](tf.concat([tf.expandDims(rows), offered]), 0);
}

function sliceAxis(x: T, axis: number, start: number, end: number, step: number): T {
  need(Number.isInteger(start + end + step) && step !== 0, 'each axis needs a start, an end and a step other than 0');
  const size = x.shape[axis]!;
  const clamp = (place: number, low: number): number =>
    Math.min(Math.max(place < 0 ? place + size : place, low), step > 0 ? size : size - 1);
  const first = clamp(start, 0);
  const count = Math.max(Math.ceil((clamp(end, step > 0 ? 0 : -1) - first) / step), 0);
  if (count === 0 || x.size === 0) return tf.zeros(x.shape.with(axis, count), x.dtype);
  if (step === 1) return narrow(x, axis, first, count);
  const along = (others: number[], value: number): number[] => others.with(axis, value);
  const [forwards, from] = step > 0 ? [x, first] : [tf.reverse(x, axis), size - 1 - first];
  const stride = Math.min(Math.abs(step), size);
  return tf.stridedSlice(
    forwards,
    along(
      x.shape.map(() => 0),
      from,
    ),
    along(x.shape, from + (count - 1) * stride + 1),
    along(
      x.shape.map(() => 1),
      stride,
    ),
  );
}

const reduction = oneOf('none', 'add', 'mul', 'max', 'min');

export const indexing: Record<string, Operator> = {
  Slice: operator(
    [3, 5],
    {},
    ([x, starts, ends, axes, steps]) => {
      const [from, to, by] = [starts.numbers, ends.numbers, steps?.numbers];
      const sliced = axes?.numbers ?? range(from.length);
      return x.like(
        sliced.reduce((y, axis, i) => sliceAxis(y, x.storedAxis(axis), from[i]!, to[i]!, by?.[i] ?? 1), x.stored),
      );
    },
    { since: 10 },
  ),
  Gather: operator(2, { axis: 0 }, ([x, indices], attrs) => {
    const axis = x.axis(attrs.axis);
    const size = x.shape[axis]!;
    if (indices.literal?.length !== 1 || x.stored.size === 0)
      return pick(x.tensor, fromStart(indices.tensor, int(size)), axis);
    const index = indices.literal[0]!;
    need(index >= -size && index < size, `there is no place ${index} among ${size}`);
    const row = x.like(narrow(x.stored, x.storedAxis(axis), (index + size) % size, 1));
    return reshape(row.tensor, x.shape.toSpliced(axis, 1, ...indices.shape));
  }),
  GatherElements: operator(2, { axis: 0 }, ([x, indices], { axis }) =>
    pick(reshape(x.tensor, [x.stored.size]), elementPlaces(x, indices.tensor, x.axis(axis))),
  ),
  GatherND: operator(2, { batch_dims: 0 }, ([x, indices], { batch_dims }) => {
    const { rows, places, rest } = tupleRows(x, indices.tensor, batch_dims);
    return reshape(pick(rows, places), [...places.shape, ...rest]);
  }),
  ScatterElements: operator(3, { axis: 0, reduction }, ([x, indices, updates], attrs) => {
    const places = elementPlaces(x, indices.tensor, x.axis(attrs.axis));
    return reshape(scatter(reshape(x.tensor, [x.stored.size, 1]), places, updates.tensor, attrs.reduction), x.shape);
  }),
  ScatterND: operator(3, { reduction }, ([x, indices, updates], attrs) => {
    const { rows, places } = tupleRows(x, indices.tensor, 0);
    return reshape(scatter(rows, places, updates.tensor, attrs.reduction), x.shape);
  }),
  OneHot: operator(3, { axis: -1 }, ([indices, depth, values], attrs) => {
    const [count, axis] = [Math.trunc(depth.numbers[0]!), indices.axis(attrs.axis, indices.rank + 1)];
    checkedShape([...indices.shape, count]);
    const places = reshape(
      fromStart(tf.cast(indices.tensor, 'int32'), int(count)),
      indices.shape.toSpliced(axis, 0, 1),
    );
    const [off, on] = tf.unstack(values.tensor);
    return tf.where(tf.equal(places, iota(count, axis, places.rank)), on!, off!);
  }),
  NonZero: operator(1, {}, ([x]) => {
    const found = x.numbers.flatMap((value, place) => (value === 0 ? [] : place));
    const indices = stridesOf(x.shape).flatMap((stride, axis) =>
      found.map((place) => Math.floor(place / stride) % x.shape[axis]!),
    );
    return tf.tensor(indices, [x.rank, found.length], 'int32');
  }),
};
