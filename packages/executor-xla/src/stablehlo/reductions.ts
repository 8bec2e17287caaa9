// The ops that join elements along axes or in windows.
import { sizeOf, type Pooling, type Shape, type Sliding, type Type, type Value } from '@x/graph';
import { i64, i64s, pairs, range, scalarOf, type Lowering, type One, type Two, type Writer } from './writer.ts';

type Kind = 'sum' | 'prod' | 'max' | 'min';
const OPS: Record<Kind, string> = { sum: 'add', prod: 'mul', max: 'max', min: 'min' };
/** Beyond so many cells, a maximum's gradient is one op, and not a few for each cell. */
const MAX_UNROLLED_WINDOW = 27;

function identity(w: Writer, kind: Kind, { dtype }: Type): Value {
  const [least, most] = dtype === 'int32' ? [-(2 ** 31), 2 ** 31 - 1] : [-Infinity, Infinity];
  return w.scalar({ sum: 0, prod: 1, max: least, min: most }[kind], dtype);
}

/** A window, with an entry for every axis. */
interface Window {
  sizes: Shape;
  strides: Shape;
  padding: Shape[];
}

function reduceWindow(w: Writer, kind: Kind, x: Value, { sizes, strides, padding }: Window, shape: Shape): Value {
  const attributes = { window_dimensions: i64s(sizes), window_strides: i64s(strides), padding: pairs(padding) };
  return w.write('reduce_window', [x, identity(w, kind, x)], { ...x, shape }, attributes, [w.combiner(OPS[kind], x)]);
}

/** The cells before and after each spatial axis. Those after are negative where the last window leaves some out. */
export function paddingOf(space: Shape, window: Shape, { strides, pad }: Sliding): Shape[] {
  return space.map((size, i) => {
    const steps = Math.ceil((size - (pad === 'same' ? 0 : window[i]! - 1)) / strides[i]!);
    const total = (steps - 1) * strides[i]! + window[i]! - size;
    const low = Math.max(0, Math.floor(total / 2));
    return [low, total - low];
  });
}

const windowOf = (x: Type, attrs: Pooling): Window => ({
  sizes: [1, ...attrs.window, 1],
  strides: [1, ...attrs.strides, 1],
  padding: [
    [0, 0],
    ...paddingOf(x.shape.slice(1, -1), attrs.window, attrs).map(([low, high]) => [low!, Math.max(0, high!)]),
    [0, 0],
  ],
});

/** How many cells of each window are not padding. */
function cellCounts(w: Writer, x: Type, y: Type, window: Window): Value | number {
  if (window.padding.flat().every((cells) => cells === 0)) return sizeOf(window.sizes);
  const space = ({ shape }: Type): Shape => shape.with(0, 1).with(-1, 1);
  return reduceWindow(w, 'sum', w.fill(space(x), 1), window, space(y));
}

/** Puts each window's value on the cell of the input that is `offsets` into that window, and zeros elsewhere. */
function spread(w: Writer, dy: Value, shape: Shape, { strides, padding }: Window, offsets: Shape): Value {
  const edges = shape.map((size, i) => {
    const low = offsets[i]! - padding[i]![0]!;
    return [low, size - low - (dy.shape[i]! - 1) * strides[i]! - 1];
  });
  return w.pad(
    dy,
    w.scalar(0),
    edges,
    strides.map((stride) => stride - 1),
  );
}

/** XLA's own op for this becomes a scatter, which on a GPU either races or sorts. */
function maxPoolGrad(w: Writer, [x, dy]: Two, window: Window): Value {
  const { sizes, strides, padding } = window;
  if (sizeOf(sizes) > MAX_UNROLLED_WINDOW) {
    const attributes = { window_dimensions: i64s(sizes), window_strides: i64s(strides), padding: pairs(padding) };
    const staysFirst = w.region([scalarOf(x), scalarOf(x)], (args) => [w.op('lessEqual', args.toReversed())]);
    return w.write('select_and_scatter', [x, dy, w.scalar(0)], x, attributes, [staysFirst, w.combiner('add', x)]);
  }
  const [maxima, padded] = [reduceWindow(w, 'max', x, window, dy.shape), w.pad(x, w.scalar(NaN), padding)];
  const cells = sizes.reduce<Shape[]>(
    (all, size) => all.flatMap((cell) => range(0, size).map((at) => [...cell, at])),
    [[]],
  );
  const winners = cells.reduceRight(
    (later, starts, at) =>
      w.select(w.op('equal', [w.op('slice', [padded], { starts, strides, shape: dy.shape }), maxima]), at, later),
    w.scalar(0, 'int32'),
  );
  return cells
    .map((cell, at) => spread(w, w.select(w.op('equal', [winners, at]), dy, 0), x.shape, window, cell))
    .reduce((sum, part) => w.add(sum, part));
}

export const reductions = {
  reduce(w, [x]: One, { kind, axes }: { kind: Kind; axes: Shape }, type: Type) {
    const shape = x.shape.filter((_, axis) => !axes.includes(axis));
    const attributes = { dimensions: i64s(axes.toSorted((a, b) => a - b)) };
    const joined = w.write('reduce', [x, identity(w, kind, x)], { ...x, shape }, attributes, [
      w.combiner(OPS[kind], x),
    ]);
    return w.reshape(joined, type.shape);
  },
  /** NaN counts as the largest. */
  argMax(w, [x]: One, { axis }: { axis: number }, type: Type) {
    const size = x.shape[axis]!;
    const places = w.reshape(w.op('iota', [], { size }), x.shape.map(() => 1).with(axis, size));
    const isLargest = w.op('or', [w.op('equal', [x, w.reduce('max', x, [axis])]), w.op('isNaN', [x])]);
    return w.reshape(w.reduce('min', w.select(isLargest, places, size), [axis]), type.shape);
  },
  /** XLA knows a window as long as its axis for a running total, and takes linear time. */
  cumulate(
    w,
    [x]: One,
    { kind, axis, exclusive, reverse }: { kind: Kind; axis: number; exclusive: boolean; reverse: boolean },
  ) {
    const along = (edge: Shape): Shape[] =>
      x.shape.map((): Shape => [0, 0]).with(axis, reverse ? edge.toReversed() : edge);
    const [ones, size] = [x.shape.map(() => 1), x.shape[axis]!];
    const shifted = exclusive ? w.pad(x, identity(w, kind, x), along([1, -1])) : x;
    return reduceWindow(
      w,
      kind,
      shifted,
      { sizes: ones.with(axis, size), strides: ones, padding: along([size - 1, 0]) },
      x.shape,
    );
  },
  topK: (w, inputs: One, { k }: { k: number }, ...types: Type[]) =>
    w.writeAll('chlo.top_k', inputs, types, { k: i64(k) }),
  pool(w, [x]: One, attrs: Pooling, y: Type) {
    const window = windowOf(x, attrs);
    if (attrs.kind === 'max') return reduceWindow(w, 'max', x, window, y.shape);
    return w.div(reduceWindow(w, 'sum', x, window, y.shape), cellCounts(w, x, y, window));
  },
  poolGrad(w, [x, dy]: Two, attrs: Pooling) {
    const window = windowOf(x, attrs);
    if (attrs.kind === 'max') return maxPoolGrad(w, [x, dy], window);
    const { sizes } = window;
    const [lastCell, wider] = [sizes.map((size) => size - 1), x.shape.map((size, i) => size + sizes[i]! - 1)];
    const shares = spread(w, w.div(dy, cellCounts(w, x, dy, window)), wider, window, lastCell);
    return reduceWindow(
      w,
      'sum',
      shares,
      { sizes, strides: sizes.map(() => 1), padding: sizes.map(() => [0, 0]) },
      x.shape,
    );
  },
} satisfies Record<string, Lowering>;
