import * as tf from '@tensorflow/tfjs';
import { checkedShape } from '../core/limits.ts';
import { channelsLast, range, reshape, Value } from '../core/value.ts';
import { integers, narrow, need, operator, type Operator } from './operator.ts';
import { atOffset, halves, padSpace, slidesOf, sliding, windowAttributes, type Pair, type Slide } from './windows.ts';

type T = tf.Tensor;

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

export const convolutions: Record<string, Operator> = { Conv, ConvTranspose };
