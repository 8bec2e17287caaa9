import type { Pooling, Value } from '@x/graph';
import type { Emit, Lowering, One, Two } from './lowering.ts';
import { after, cellsOf, channelsFirst, channelsLast, fold, slideOf, sumOf, type Slide } from './patches.ts';

const maximumOf = (e: Emit, cells: Value[]): Value => cells.reduce((a, b) => e.op('max', [a, b]));

/** For each place, how many cells are not padding. */
function cellCounts(e: Emit, slide: Slide, channels: number): Value {
  const isPadded = [...slide.before, ...after(slide)].some((cells) => cells > 0);
  if (isPadded) return sumOf(e, cellsOf(e, e.fill([1, ...slide.space, channels], 1), slide));
  return e.scalar(slide.window.reduce((a, b) => a * b));
}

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
    const slide = slideOf(x.shape, attrs.window, attrs);
    if (e.target === 'portable') {
      const settings = { kernel_shape: slide.window, strides: slide.strides, pads: [...slide.before, ...after(slide)] };
      return channelsLast(
        e,
        e.one(attrs.kind === 'max' ? 'MaxPool' : 'AveragePool', [channelsFirst(e, x)], settings),
        shape.length,
      );
    }
    if (attrs.kind === 'max') return maximumOf(e, cellsOf(e, x, slide, -Infinity));
    return e.div(sumOf(e, cellsOf(e, x, slide)), cellCounts(e, slide, shape.at(-1)!));
  },
  poolGrad(e, [x, dy]: Two, attrs: Pooling, { shape }) {
    const slide = slideOf(x.shape, attrs.window, attrs);
    const cells = cellsOf(e, x, slide, -Infinity);
    if (attrs.kind === 'max') return fold(e, shareAmongMaxima(e, cells, dy), slide);
    return fold(e, cells.fill(e.div(dy, cellCounts(e, slide, shape.at(-1)!))), slide);
  },
} satisfies Record<string, Lowering>;
