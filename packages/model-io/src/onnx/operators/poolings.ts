import * as tf from '@tensorflow/tfjs';
import { sizeOf } from '@x/graph';
import { checkedShape } from '../core/limits.ts';
import { channelsLast, range, reshape, Value } from '../core/value.ts';
import { int, integers, iota, need, operator, required, type Operator } from './operator.ts';
import { atOffset, padSpace, slidesOf, sliding, windowAttributes } from './windows.ts';
import type { Pair, Slide, WindowAttrs } from './windows.ts';

type T = tf.Tensor;

/** A pooling's windows: how many there are along each axis, and how far the last reaches past the padding. */
function poolingOf(
  x: Value,
  attrs: WindowAttrs & { kernel_shape: number[]; ceil_mode: number },
): { slides: Slide[]; counts: number[]; pads: Pair[]; beyond: Pair[] } {
  const slides = slidesOf(x, attrs.kernel_shape, attrs);
  const counts = slides.map(({ size, span, stride, pads }) => {
    const count = Math[attrs.ceil_mode ? 'ceil' : 'floor']((pads[0] + size + pads[1] - span) / stride) + 1;
    return attrs.ceil_mode && (count - 1) * stride >= size + pads[0] ? count - 1 : count;
  });
  need(Math.min(...counts) > 0, 'the window does not fit the input');
  const beyond = slides.map(({ size, span, stride, pads }, i): Pair => [
    0,
    Math.max((counts[i]! - 1) * stride + span - size - pads[0] - pads[1], 0),
  ]);
  return { slides, counts, beyond, pads: slides.map(({ pads }, i) => [pads[0], pads[1] + beyond[i]![1]]) };
}

/** The cells of every window of a padded input, along a new first axis. */
function cellsOf(x: T, slides: Slide[], counts: number[]): T {
  const windows = slides.map(({ window }) => window);
  checkedShape([sizeOf(windows), x.shape[0]!, ...counts, x.shape.at(-1)!]);
  const offsetsOf = (cell: number): number[] =>
    slides.map(({ window, dilation }, i) => (Math.floor(cell / sizeOf(windows.slice(i + 1))) % window) * dilation);
  return tf.stack(range(sizeOf(windows)).map((cell) => atOffset(x, slides, offsetsOf(cell), counts)));
}

function pool(kind: 'max' | 'mean', padded: T, slides: Slide[], counts: number[]): T {
  if (slides.some(({ dilation }) => dilation > 1)) return tf[kind](cellsOf(padded, slides, counts), 0);
  const settings = {
    pad: 'valid',
    filterSize: slides.map(({ window }) => window),
    strides: slides.map(({ stride }) => stride),
  };
  return sliding(kind === 'max' ? [tf.MaxPool, tf.MaxPool3D] : [tf.AvgPool, tf.AvgPool3D], { x: padded }, settings);
}

const poolAttributes = { ...windowAttributes, kernel_shape: required(integers), ceil_mode: 0 };

const MaxPool = operator(
  1,
  { ...poolAttributes, storage_order: 0 },
  ([x], attrs, { outputs }) => {
    const { slides, counts, pads } = poolingOf(x, attrs);
    const axes = channelsLast(x.rank);
    const padded = padSpace(tf.cast(x.laidOut(axes), 'float32'), pads, -Infinity);
    const y = new Value(tf.cast(pool('max', padded, slides, counts), x.stored.dtype), axes);
    if (outputs === 1) return y;
    const order = attrs.storage_order ? [0, 1, ...range(x.rank).slice(2).reverse()] : range(x.rank);
    const places = new Value(
      reshape(
        iota(x.stored.size),
        order.map((axis) => x.shape[axis]!),
      ),
      order,
    ).laidOut(axes);
    const cells = cellsOf(padded, slides, counts);
    const wins = tf.equal(iota(cells.shape[0]!, 0, cells.rank), tf.argMax(cells, 0));
    return [y, y.like(tf.sum(tf.where(wins, cellsOf(padSpace(places, pads), slides, counts), int(0)), 0))];
  },
  { outputs: 2 },
);

const AveragePool = operator(1, { ...poolAttributes, count_include_pad: 0 }, ([x], attrs) => {
  const { slides, counts, pads, beyond } = poolingOf(x, attrs);
  const means = pool('mean', padSpace(x.laidOut(channelsLast(x.rank)), pads), slides, counts);
  const uncounted = attrs.count_include_pad ? beyond : pads;
  if (!uncounted.flat().some(Boolean)) return new Value(means, channelsLast(x.rank));
  const counted = slides.map(({ size, pads }) => size + (attrs.count_include_pad ? pads[0] + pads[1] : 0));
  return new Value(
    tf.div(means, pool('mean', padSpace(tf.fill([1, ...counted, 1], 1), uncounted), slides, counts)),
    channelsLast(x.rank),
  );
});

export const poolings: Record<string, Operator> = { MaxPool, AveragePool };
