import { sizeOf, type Shape, type Value } from '@x/graph';
import { typed, type Emit, type Typed } from './lowering.ts';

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

/** For each place and each cell of the window, the flat position that it covers, or -1 for padding. */
export function positions({ space, window, strides, before, places }: Slide): Int32Array {
  let [table, cells] = [Int32Array.of(0), 1];
  space.forEach((size, axis) => {
    const [count, width] = [places[axis]!, window[axis]!];
    const next = new Int32Array(table.length * count * width);
    let at = 0;
    for (let row = 0; row < table.length; row += cells)
      for (let place = 0; place < count; place++)
        for (const outer of table.subarray(row, row + cells))
          for (let cell = 0; cell < width; cell++) {
            const inner = place * strides[axis]! + cell - before[axis]!;
            next[at++] = outer < 0 || inner < 0 || inner >= size ? -1 : outer * size + inner;
          }
    [table, cells] = [next, cells * width];
  });
  return table;
}

/** Takes rows of `[batch, rows, channels]`. Where the table has -1, it takes a row of `filler`. */
export function takeRows(e: Emit, x: Value, table: Int32Array, filler = 0): Value {
  const [batch, rows, channels] = x.shape as [number, number, number];
  if (table.length === rows && table.every((row, place) => row === place)) return x;
  const source = table.includes(-1) ? e.concat([x, e.fill([batch, 1, channels], filler)], 1) : x;
  const indices = e.literal(
    'int32',
    [table.length],
    table.map((row) => (row < 0 ? rows : row)),
  );
  return typed(e.one('Gather', [source as Typed, indices], { axis: 1 }), [batch, table.length, channels]);
}

/** The reverse of taking rows: each is added to the one of `rows` that it came from. */
export function returnRows(e: Emit, taken: Value, table: Int32Array, rows: number): Value {
  const counts = new Int32Array(rows);
  const turns = table.map((row) => (row < 0 ? 0 : counts[row]!++));
  const most = counts.reduce((a, b) => Math.max(a, b), 1);
  const inverse = new Int32Array(most * rows).fill(-1);
  table.forEach((row, place) => row < 0 || (inverse[turns[place]! * rows + row] = place));
  const [batch, , channels] = taken.shape as [number, number, number];
  return e.reduce('sum', e.reshape(takeRows(e, taken, inverse), [batch, most, rows * channels]), [1]);
}

/** Pictures as `[batch, positions, channels]`. */
export const flatten = (e: Emit, x: Value): Value =>
  e.reshape(x, [x.shape[0]!, sizeOf(x.shape.slice(1, -1)), x.shape.at(-1)!]);

/** ONNX's own ops have the channels before the spatial axes. */
export const channelsFirst = (e: Emit, x: Value): Typed =>
  e.transpose(x, [0, x.shape.length - 1, ...[...x.shape.keys()].slice(1, -1)]) as Typed;

export const channelsLast = (e: Emit, x: Pick<Typed, 'source'>, rank: number): Pick<Typed, 'source'> =>
  e.one('Transpose', [x], { perm: [0, ...Array.from({ length: rank - 2 }, (_, axis) => axis + 2), 1] });
