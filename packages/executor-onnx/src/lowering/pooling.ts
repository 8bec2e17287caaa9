import { sizeOf, type Pooling, type Value } from '@x/graph';
import type { Emit, Lowering, One, Two } from './lowering.ts';
import { after, channelsFirst, channelsLast, flatten, positions, returnRows, slideOf, takeRows } from './patches.ts';

/** A pooling's positions, with a run of all places for each cell of the window. */
class Windows {
  readonly cells: number;
  readonly places: number;
  readonly table: Int32Array;

  constructor(x: Value, attrs: Pooling) {
    const slide = slideOf(x.shape, attrs.window, attrs);
    const [cells, places, byPlace] = [sizeOf(slide.window), sizeOf(slide.places), positions(slide)];
    [this.cells, this.places] = [cells, places];
    this.table = byPlace.map((_, at) => byPlace[(at % places) * cells + Math.floor(at / places)]!);
  }

  /** For each cell, what it covers at all places: `[batch, places, channels]`. */
  each(e: Emit, x: Value, filler: number): Value[] {
    return Array.from({ length: this.cells }, (_, cell) =>
      takeRows(e, flatten(e, x), this.table.subarray(cell * this.places, (cell + 1) * this.places), filler),
    );
  }

  /** For each place, how many cells are not padding. */
  counts(e: Emit): Value {
    if (!this.table.includes(-1)) return e.scalar(this.cells);
    const counts = Array<number>(this.places).fill(0);
    this.table.forEach((position, at) => (counts[at % this.places]! += Number(position >= 0)));
    return e.constant(counts, [this.places, 1]);
  }
}

const maximumOf = (e: Emit, cells: Value[]): Value => cells.reduce((a, b) => e.op('max', [a, b]));

/** Each cell that holds the maximum takes what is left of the gradient, so the first takes all. */
function shareAmongMaxima(e: Emit, cells: Value[], dy: Value): Value[] {
  const maximum = maximumOf(e, cells);
  let left = dy;
  return cells.map((cell, index) => {
    if (index === cells.length - 1) return left;
    const share = e.mul(left, e.cast(e.op('equal', [cell, maximum])));
    left = e.sub(left, share);
    return share;
  });
}

/** ONNX Runtime's own pooling needs another layout, passes over NaN, and is slow to tell where a maximum was. */
export const pooling = {
  pool(e, [x]: One, attrs: Pooling, { shape }) {
    if (e.target === 'portable') {
      const slide = slideOf(x.shape, attrs.window, attrs);
      const settings = { kernel_shape: slide.window, strides: slide.strides, pads: [...slide.before, ...after(slide)] };
      return channelsLast(
        e,
        e.one(attrs.kind === 'max' ? 'MaxPool' : 'AveragePool', [channelsFirst(e, x)], settings),
        shape.length,
      );
    }
    const windows = new Windows(x, attrs);
    if (attrs.kind === 'max') return e.reshape(maximumOf(e, windows.each(e, x, -Infinity)), shape);
    const total = windows.each(e, x, 0).reduce((a, b) => e.add(a, b));
    return e.reshape(e.div(total, windows.counts(e)), shape);
  },
  poolGrad(e, [x, dy]: Two, attrs: Pooling) {
    const windows = new Windows(x, attrs);
    const shares =
      attrs.kind === 'max'
        ? shareAmongMaxima(e, windows.each(e, x, -Infinity), flatten(e, dy))
        : Array<Value>(windows.cells).fill(e.div(flatten(e, dy), windows.counts(e)));
    return e.reshape(returnRows(e, e.concat(shares, 1), windows.table, sizeOf(x.shape.slice(1, -1))), x.shape);
  },
} satisfies Record<string, Lowering>;
