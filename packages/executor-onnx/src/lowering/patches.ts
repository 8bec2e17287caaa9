import { sizeOf, type Shape, type Value } from '@x/graph';
import type { Emit, Typed } from './lowering.ts';

/** How a window slides over the spatial axes of `[batch, ...space, channels]`. */
export interface Slide {
  space: Shape;
  window: Shape;
  strides: Shape;
  /** The cells of padding before each axis. */
  before: Shape;
  /** How many places the window takes along each axis. */
  places: Shape;
}

export function slideOf(shape: Shape, window: Shape, { strides, pad }: { strides: Shape; pad: string }): Slide {
  const space = shape.slice(1, -1);
  const places = space.map((size, i) => Math.ceil((size - (pad === 'same' ? 0 : window[i]! - 1)) / strides[i]!));
  const before = space.map((size, i) => Math.max((places[i]! - 1) * strides[i]! + window[i]! - size, 0) >> 1);
  return { space, window, strides, before, places };
}

/** The cells of padding after each axis. */
export const after = ({ space, window, strides, before, places }: Slide): Shape =>
  space.map((size, i) => Math.max((places[i]! - 1) * strides[i]! + window[i]! - size - before[i]!, 0));

function padAxis(e: Emit, x: Value, axis: number, before: number, after: number): Value {
  return e.op('pad', [x, 0], { paddings: x.shape.map(() => [0, 0]).with(axis, [before, after]) });
}

/** `x` with the padding that the window reaches. */
function padded(e: Emit, x: Value, slide: Slide, filler: number): Value {
  const ends = after(slide);
  return e.op('pad', [x, filler], { paddings: [[0, 0], ...slide.before.map((cells, i) => [cells, ends[i]!]), [0, 0]] });
}

/** For each cell of the window along one spatial axis, what it covers at all places. */
function cellsAlong(e: Emit, x: Value, { window, strides, places }: Slide, i: number): Value[] {
  const [zeros, steps] = [x.shape.map(() => 0), x.shape.map(() => 1).with(i + 1, strides[i]!)];
  return Array.from({ length: window[i]! }, (_, cell) =>
    e.op('slice', [x], { starts: zeros.with(i + 1, cell), strides: steps, shape: x.shape.with(i + 1, places[i]!) }),
  );
}

/** For each cell of the window, what it covers at all places: `[batch, ...places, channels]`. */
export const cellsOf = (e: Emit, x: Value, slide: Slide, filler = 0): Value[] =>
  slide.window.reduce(
    (cells, _, i) => cells.flatMap((cell) => cellsAlong(e, cell, slide, i)),
    [padded(e, x, slide, filler)],
  );

/** The cells side by side: `[batch × places, cells × channels]`. */
export function patchesOf(e: Emit, x: Value, slide: Slide): Value {
  const join = (y: Value, _: number, i: number): Value => e.concat(cellsAlong(e, y, slide, i), x.shape.length - 1);
  return asMatrix(e, slide.window.reduceRight(join, padded(e, x, slide, 0)));
}

/** The reverse of `cellsAlong`. Cells that are a stride apart are added up, and those sums take turns. */
function foldAlong(e: Emit, cells: Value[], { space, strides, before, places }: Slide, i: number): Value {
  const [axis, stride, { shape }] = [i + 1, strides[i]!, cells[0]!];
  const shifts = Math.ceil(cells.length / stride) - 1;
  const phases = Array.from({ length: stride }, (_, phase) => {
    const own = cells.filter((_, cell) => cell % stride === phase);
    const shifted = own.map((cell, shift) => padAxis(e, cell, axis, shift, shifts - shift));
    return own.length > 0 ? sumOf(e, shifted) : e.fill(shape.with(axis, places[i]! + shifts), 0);
  });
  const [length, end] = [(places[i]! + shifts) * stride, before[i]! + space[i]!];
  const joined = e.reshape(e.concat(phases, axis + 1), shape.with(axis, length));
  return e.narrow(padAxis(e, joined, axis, 0, Math.max(end - length, 0)), axis, before[i]!, space[i]!);
}

/** The reverse of `cellsOf`: adds each cell to what it covers. */
export function fold(e: Emit, cells: Value[], slide: Slide): Value {
  const foldAll = (all: Value[], width: number, i: number): Value[] =>
    Array.from({ length: all.length / width }, (_, row) =>
      foldAlong(e, all.slice(row * width, (row + 1) * width), slide, i),
    );
  return slide.window.reduceRight(foldAll, cells)[0]!;
}

export const sumOf = (e: Emit, terms: Value[]): Value => terms.reduce((sum, term) => e.add(sum, term));

export const asMatrix = (e: Emit, x: Value): Value => e.reshape(x, [sizeOf(x.shape.slice(0, -1)), x.shape.at(-1)!]);

/** ONNX's own ops have the channels before the spatial axes. */
export const channelsFirst = (e: Emit, x: Value): Typed =>
  e.transpose(x, [0, x.shape.length - 1, ...[...x.shape.keys()].slice(1, -1)]) as Typed;

export const channelsLast = (e: Emit, x: Pick<Typed, 'source'>, rank: number): Pick<Typed, 'source'> =>
  e.one('Transpose', [x], { perm: [0, ...Array.from({ length: rank - 2 }, (_, axis) => axis + 2), 1] });
