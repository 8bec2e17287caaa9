import { sameShape, sizeOf, type Shape, type Value } from '@x/graph';
import {
  typed,
  type Emit,
  type Lowering,
  type One,
  type Tensor,
  type Three,
  type Two,
  type Typed,
} from './lowering.ts';

type Axis = { axis: number };

/** A shader has eight buffers, in and out together, on the least WebGPU device. */
const MAX_PARTS_ON_WEBGPU = 7;

const isEmpty = ({ shape }: Value): boolean => sizeOf(shape) === 0;
const sum = (sizes: Shape): number => sizes.reduce((a, b) => a + b, 0);

function chunks<Item>(items: readonly Item[]): Item[][] {
  const size = Math.ceil(items.length / MAX_PARTS_ON_WEBGPU);
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));
}

const lacksSlice = (e: Emit, { dtype }: Value): boolean => e.target === 'webgpu' && dtype === 'int32';

/** A slice as a gather along each of the axes. */
function pick(
  e: Emit,
  x: Tensor,
  axes: Shape,
  sourceOf: (axis: number, place: number) => number,
  shape: Shape,
): Tensor {
  return axes.reduce((y, axis) => {
    const sources = Int32Array.from({ length: shape[axis]! }, (_, place) => sourceOf(axis, place));
    return e.one('Gather', [y, e.literal('int32', [sources.length], sources)], { axis });
  }, x);
}

/** Indices that are safe to use. The run fails afterwards if any was below `low`, or `limit` or more. */
function guarded(e: Emit, indices: Typed, limit: number, low = 0): Value {
  const known = indices.source.values;
  if (e.target === 'portable' || (known && Array.from(known).every((index) => index >= 0 && index < limit)))
    return indices;
  e.guard(indices, { low, limit });
  const bounds = [Math.max(low, -1), Math.max(limit - 1, 0)].map((bound) => e.scalar(bound, 'int32'));
  return typed(e.one('Clip', [indices, ...bounds] as Three), indices.shape, 'int32');
}

function scatter(e: Emit, x: Value, rows: Value, indices: Value, reduction: 'add' | 'none'): Tensor {
  const count = sizeOf(indices.shape);
  const flat = e.reshape(rows, x.shape.with(0, count)) as Typed;
  if (e.target === 'webgpu')
    return e.one('ScatterND', [x as Typed, e.convert(e.reshape(indices, [count, 1]) as Typed, 'int64'), flat], {
      reduction,
    });
  // The CPU's ScatterND shares the rows among threads, which race where an index comes twice.
  const places = e.broadcast(e.reshape(indices, x.shape.map(() => 1).with(0, count)), flat.shape);
  return e.one('ScatterElements', [x, places, flat] as Three, { reduction });
}

/** The ops that move elements. */
export const layout = {
  reshape(e, [x]: One, _, { shape }) {
    const first = x.source.reshapes ?? x;
    if (sameShape(first.shape, shape)) return first;
    const result = e.one('Reshape', [first, e.longs(shape)]);
    result.source.reshapes = first;
    return result;
  },
  broadcast: (e, [x]: One, _, { shape }) => e.one('Expand', [x, e.longs(shape)]),
  transpose: (e, [x]: One, { order }: { order: Shape }) =>
    order.length < 2 ? x : e.one('Transpose', [x], { perm: order }),
  slice(e, [x]: One, { starts, strides }: Record<'starts' | 'strides', Shape>, { shape }) {
    const axes = [...shape.keys()].filter((axis) => shape[axis] !== x.shape[axis]);
    if (lacksSlice(e, x)) return pick(e, x, axes, (axis, place) => starts[axis]! + place * strides[axis]!, shape);
    const along = (values: Shape): Tensor => e.longs(axes.map((axis) => values[axis]!));
    const ends = starts.map((start, axis) => start + (shape[axis]! - 1) * strides[axis]! + 1);
    return axes.length === 0 ? x : e.one('Slice', [x, along(starts), along(ends), e.longs(axes), along(strides)]);
  },
  reverse(e, [x]: One, { axes }: { axes: Shape }) {
    if (lacksSlice(e, x)) return pick(e, x, axes, (axis, place) => x.shape[axis]! - 1 - place, x.shape);
    const [back, ends] = [e.longs(axes.map(() => -1)), e.longs(axes.map(() => -(2 ** 31)))];
    return axes.length === 0 ? x : e.one('Slice', [x, back, ends, e.longs(axes), back]);
  },
  pad(e, [x, filler]: Two, { paddings }: { paddings: Shape[] }, { shape }) {
    if (paddings.flat().every((count) => count === 0)) return x;
    if (isEmpty(x)) return e.broadcast(filler, shape);
    return e.one('Pad', [x, e.longs([0, 1].flatMap((side) => paddings.map((pair) => pair[side]!))), filler]);
  },
  concat(e, given: Typed[], { axis }: Axis) {
    const parts = given.filter((part) => !isEmpty(part));
    if (e.target === 'webgpu' && parts.length > MAX_PARTS_ON_WEBGPU)
      return e.concat(
        chunks(parts).map((chunk) => e.concat(chunk, axis)),
        axis,
      );
    return parts.length === 1 ? parts[0] : e.one('Concat', parts, { axis });
  },
  split(e, [x]: One, { sizes, axis }: Axis & { sizes: Shape }) {
    if (sizes.includes(0) || sizes.length === 1) return undefined;
    if (e.target !== 'webgpu' || sizes.length <= MAX_PARTS_ON_WEBGPU)
      return e.emit('Split', [x, e.longs(sizes)], { axis }, sizes.length);
    const groups = chunks(sizes);
    return e.split(x, groups.map(sum), axis).flatMap((part, index) => e.split(part, groups[index]!, axis));
  },
  unstack: (e, [x]: One, { axis }: Axis, { shape }) =>
    e.split(x, Array<number>(x.shape[axis]!).fill(1), axis).map((part) => e.reshape(part, shape)),

  gather(e, [x, given]: Two, { axis, batchDims }: Axis & { batchDims: number }, { shape, dtype }) {
    const length = x.shape[axis]!;
    const indices = guarded(e, given, length) as Typed;
    if (length === 0) return e.fill(shape, 0, dtype);
    if (batchDims === 0) return e.one('Gather', [x, indices], { axis });
    // Each run along the axis gets its own offset into the flattened rows.
    const [batches, runs] = [sizeOf(x.shape.slice(0, batchDims)), sizeOf(x.shape.slice(0, axis))];
    const offsets = e.reshape(e.mul(e.op('iota', [], { size: runs }), length), [batches, runs / batches, 1]);
    const places = e.add(offsets, e.reshape(indices, [batches, 1, sizeOf(indices.shape) / batches]));
    const rows = e.reshape(x, [runs * length, sizeOf(x.shape.slice(axis + 1))]);
    return e.one('Reshape', [e.one('Gather', [rows, places] as Two), e.longs(shape)]);
  },
  scatterAdd(e, [rows, given]: Two, { size }: { size: number }, { shape, dtype }) {
    if (isEmpty(rows)) return e.fill(shape, 0, dtype);
    // The rows to drop go to one more row, at the end.
    const indices = guarded(e, given, size, -Infinity);
    const places = e.select(e.op('less', [indices, 0]), size, indices);
    const count = rows.shape[0]!;
    if (e.target === 'cpu' && size > 2 * count) {
      // Few rows of a large table are hit, so they are added up in a small one, at the last place that names each.
      const ints = (x: Tensor, length: number): Typed => typed(x, [length], 'int32');
      const lasts = ints(
        scatter(e, e.fill([size + 1], count, 'int32'), e.op('iota', [], { size: count }), places, 'none'),
        size + 1,
      );
      const sums = scatter(
        e,
        e.fill(shape.with(0, count + 1), 0, dtype),
        rows,
        ints(e.one('Gather', [lasts, places as Typed]), count),
        'add',
      );
      return e.one('Gather', [sums, e.narrow(lasts, 0, 0, size) as Typed]);
    }
    const zeros = e.fill(shape.with(0, size + 1), 0, dtype);
    return e.narrow(typed(scatter(e, zeros, rows, places, 'add'), zeros.shape, dtype), 0, 0, size);
  },
  scatterSet: (e, [x, rows, indices]: Three) =>
    isEmpty(rows) ? x : scatter(e, x, rows, guarded(e, indices, x.shape[0]!), 'none'),
} satisfies Record<string, Lowering>;
