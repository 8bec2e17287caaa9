import * as tf from '@tensorflow/tfjs';
import { sizeOf } from '@x/graph';
import { checkedShape } from '../core/limits.ts';
import { channelsLast, range, reshape, Value } from '../core/value.ts';
import { int, integers, iota, narrow, need, oneOf, operator, required, type Operator } from './operator.ts';

type T = tf.Tensor;
type Pair = [number, number];

interface WindowAttrs {
  auto_pad: 'NOTSET' | 'VALID' | 'SAME_UPPER' | 'SAME_LOWER';
  pads: number[] | undefined;
  strides: number[] | undefined;
  dilations: number[] | undefined;
}

/** How a window slides along one axis. */
interface Slide {
  size: number;
  window: number;
  stride: number;
  dilation: number;
  /** The window's width with its gaps. */
  span: number;
  pads: Pair;
}

const windowAttributes = {
  auto_pad: oneOf('NOTSET', 'VALID', 'SAME_UPPER', 'SAME_LOWER'),
  pads: integers,
  strides: integers,
  dilations: integers,
};

const halves = (total: number, isUpper: boolean): Pair =>
  isUpper ? [total >> 1, total - (total >> 1)] : [total - (total >> 1), total >> 1];

function slidesOf(x: Value, window: number[], { auto_pad, pads, strides, dilations }: WindowAttrs): Slide[] {
  need(
    window.length === x.rank - 2 && window.length >= 1 && window.length <= 3,
    'the window must have the 1, 2 or 3 spatial axes of the input',
  );
  return x.shape.slice(2).map((size, i) => {
    const [stride, dilation] = [strides?.[i] ?? 1, dilations?.[i] ?? 1];
    const span = (window[i]! - 1) * dilation + 1;
    const same = halves(Math.max((Math.ceil(size / stride) - 1) * stride + span - size, 0), auto_pad === 'SAME_UPPER');
    const own: Pair = auto_pad.startsWith('SAME') ? same : [pads?.[i] ?? 0, pads?.[i + window.length] ?? 0];
    need(
      Math.min(stride, dilation, window[i]!) > 0 && Math.min(...own) >= 0,
      'windows, strides and dilations must be above 0, and pads at least 0',
    );
    return { size, window: window[i]!, stride, dilation, span, pads: own };
  });
}

function padSpace(x: T, pads: Pair[], filler = 0): T {
  checkedShape(x.shape.map((size, axis) => size + (pads[axis - 1] ?? []).reduce((a: number, b) => a + b, 0)));
  return pads.flat().some(Boolean) ? tf.pad(x, [[0, 0], ...pads, [0, 0]], filler) : x;
}

/** From each window of a padded input, the cell at this offset. */
function atOffset(x: T, slides: Slide[], offsets: number[], counts: number[]): T {
  const ends = slides.map(({ stride }, i) => offsets[i]! + (counts[i]! - 1) * stride + 1);
  return tf.stridedSlice(
    x,
    [0, ...offsets, 0],
    [x.shape[0]!, ...ends, x.shape.at(-1)!],
    [1, ...slides.map(({ stride }) => stride), 1],
  );
}

/** Runs a kernel of tfjs that slides a window. One spatial axis becomes two. */
function sliding(kernels: [string, string], inputs: Record<string, T>, attrs: Record<string, number[] | string>): T {
  const { rank } = Object.values(inputs)[0]!;
  const widen = ([name, value]: [string, unknown]): [string, unknown] => {
    if (rank > 3 || typeof value === 'string') return [name, value];
    if (Array.isArray(value)) return [name, value.toSpliced(Number(name === 'inputShape'), 0, 1)];
    return [name, tf.expandDims(value as T, Number(name !== 'filter'))];
  };
  const [given, settings] = [inputs, attrs].map((record) => Object.fromEntries(Object.entries(record).map(widen)));
  const y = tf.engine().runKernel(kernels[Number(rank === 5)]!, given as tf.NamedTensorMap, {
    ...settings,
    dataFormat: rank === 5 ? 'NDHWC' : 'NHWC',
  }) as T;
  return rank === 3 ? tf.squeeze(y, [1]) : y;
}

/** Whether the kernels' own 'same' pads in this way, whatever the input's size. */
const isSame = (slides: Slide[]): boolean =>
  slides.every(({ stride, span, pads }) => stride === 1 && pads.join() === halves(span - 1, true).join());

/** Applies `run` to each group's channels of the input and its part of the filter, and joins the results. */
function byGroups(x: T, filter: T, groups: number, run: (x: T, filter: T) => T): T {
  need(
    groups > 0 && x.shape.at(-1)! % groups === 0 && filter.shape.at(-1)! % groups === 0,
    'the groups must divide the channels',
  );
  if (groups === 1) return run(x, filter);
  const filters = tf.split(filter, groups, -1);
  return tf.concat(
    tf.split(x, groups, -1).map((part, group) => run(part, filters[group]!)),
    -1,
  );
}

const filterOf = (weights: Value): T => weights.laidOut([...range(weights.rank).slice(2), 1, 0]);
const biased = (y: T, bias: Value | undefined): Value =>
  new Value(bias ? tf.add(y, bias.tensor) : y, channelsLast(y.rank));

const Conv = operator(
  [2, 3],
  { ...windowAttributes, group: 1, kernel_shape: integers },
  ([x, weights, bias]: [Value, Value, Value?], attrs) => {
    const [outputs, depth, ...window] = weights.shape as [number, number, ...number[]];
    const slides = slidesOf(x, window, attrs);
    need(
      depth * attrs.group === x.shape[1],
      `the weights take ${depth * attrs.group} channels on the input's second axis`,
    );
    const counts = slides.map(
      ({ size, span, stride, pads }) => Math.floor((pads[0] + size + pads[1] - span) / stride) + 1,
    );
    need(Math.min(...counts) > 0, 'the window does not fit the input');
    checkedShape([x.shape[0]!, outputs, ...counts]);
    const [pictures, filter] = [x.laidOut(channelsLast(x.rank)), filterOf(weights)];
    const input = isSame(slides)
      ? pictures
      : padSpace(
          pictures,
          slides.map(({ pads }) => pads),
        );
    // The kernels take strides or dilations, but not both.
    const isDilated = slides.some(({ dilation }) => dilation > 1);
    const settings = {
      pad: isSame(slides) ? 'same' : 'valid',
      strides: slides.map(({ stride }) => (isDilated ? 1 : stride)),
      dilations: slides.map(({ dilation }) => dilation),
    };
    const y =
      depth === 1 && attrs.group > 1 && x.rank < 5
        ? sliding(
            [tf.DepthwiseConv2dNative, ''],
            { x: input, filter: reshape(filter, [...window, attrs.group, outputs / attrs.group]) },
            settings,
          )
        : byGroups(input, filter, attrs.group, (part, own) =>
            sliding([tf.Conv2D, tf.Conv3D], { x: part, filter: own }, settings),
          );
    return biased(
      isDilated && slides.some(({ stride }) => stride > 1)
        ? atOffset(
            y,
            slides,
            slides.map(() => 0),
            counts,
          )
        : y,
      bias,
    );
  },
);

/** Puts `gap - 1` zeros between neighbours along an axis. */
function spread(x: T, axis: number, gap: number): T {
  if (gap === 1) return x;
  const shape = checkedShape(x.shape.with(axis, x.shape[axis]! * gap));
  const padded = tf.pad(
    tf.expandDims(x, axis + 1),
    range(x.rank + 1).map((at) => [0, at === axis + 1 ? gap - 1 : 0]),
  );
  return narrow(reshape(padded, shape), axis, 0, shape[axis]! - gap + 1);
}

const ConvTranspose = operator(
  [2, 3],
  { ...windowAttributes, group: 1, kernel_shape: integers, output_padding: integers, output_shape: integers },
  ([x, weights, bias]: [Value, Value, Value?], attrs) => {
    const slides = slidesOf(x, weights.shape.slice(2), attrs);
    need(weights.shape[0] === x.shape[1], `the weights take ${weights.shape[0]} channels on the input's second axis`);
    const filter = slides.reduce((each, { dilation }, i) => spread(each, i, dilation), filterOf(weights));
    const full = slides.map(({ size, stride, span }) => (size - 1) * stride + span);
    const settings = {
      pad: 'valid',
      strides: slides.map(({ stride }) => stride),
      inputShape: checkedShape([x.shape[0]!, ...full, weights.shape[1]!]),
    };
    const whole = byGroups(x.laidOut(channelsLast(x.rank)), filter, attrs.group, (dy, own) =>
      sliding([tf.Conv2DBackpropInput, tf.Conv3DBackpropInputV2], { dy, filter: own }, settings),
    );
    const cuts = slides.map(({ size, stride, pads }, i): Pair => {
      const extra = attrs.output_padding?.[i] ?? 0;
      const wanted =
        attrs.output_shape?.at(i - slides.length) ?? (attrs.auto_pad.startsWith('SAME') ? size * stride : undefined);
      const total = full[i]! + extra - (wanted ?? 0);
      const [before, after] =
        wanted === undefined ? pads : total < 0 ? [0, total] : halves(total, attrs.auto_pad === 'SAME_UPPER');
      return [before, after - extra];
    });
    const padded = padSpace(
      whole,
      cuts.map(([, after]) => [0, Math.max(-after, 0)]),
    );
    return biased(
      cuts.reduce(
        (y, [before, after], i) => narrow(y, i + 1, before, checkedShape([full[i]! - before - after])[0]!),
        padded,
      ),
      bias,
    );
  },
);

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
  if (!uncounted.flat().some(Boolean)) return biased(means, undefined);
  const counted = slides.map(({ size, pads }) => size + (attrs.count_include_pad ? pads[0] + pads[1] : 0));
  return biased(
    tf.div(means, pool('mean', padSpace(tf.fill([1, ...counted, 1], 1), uncounted), slides, counts)),
    undefined,
  );
});

export const windows: Record<string, Operator> = { Conv, ConvTranspose, MaxPool, AveragePool };
