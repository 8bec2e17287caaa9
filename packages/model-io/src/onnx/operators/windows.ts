import * as tf from '@tensorflow/tfjs';
import { checkedShape } from '../core/limits.ts';
import type { Value } from '../core/value.ts';
import { integers, need, oneOf } from './operator.ts';

// What convolutions and poolings share.

type T = tf.Tensor;
export type Pair = [number, number];

export interface WindowAttrs {
  auto_pad: 'NOTSET' | 'VALID' | 'SAME_UPPER' | 'SAME_LOWER';
  pads: number[] | undefined;
  strides: number[] | undefined;
  dilations: number[] | undefined;
}

/** How a window slides along one axis. */
export interface Slide {
  size: number;
  window: number;
  stride: number;
  dilation: number;
  /** The window's width with its gaps. */
  span: number;
  pads: Pair;
}

export const windowAttributes = {
  auto_pad: oneOf('NOTSET', 'VALID', 'SAME_UPPER', 'SAME_LOWER'),
  pads: integers,
  strides: integers,
  dilations: integers,
};

export const halves = (total: number, isUpper: boolean): Pair =>
  isUpper ? [total >> 1, total - (total >> 1)] : [total - (total >> 1), total >> 1];

export function slidesOf(x: Value, window: number[], { auto_pad, pads, strides, dilations }: WindowAttrs): Slide[] {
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

export function padSpace(x: T, pads: Pair[], filler = 0): T {
  checkedShape(x.shape.map((size, axis) => size + (pads[axis - 1] ?? []).reduce((a: number, b) => a + b, 0)));
  return pads.flat().some(Boolean) ? tf.pad(x, [[0, 0], ...pads, [0, 0]], filler) : x;
}

/** From each window of a padded input, the cell at this offset. */
export function atOffset(x: T, slides: Slide[], offsets: number[], counts: number[]): T {
  const ends = slides.map(({ stride }, i) => offsets[i]! + (counts[i]! - 1) * stride + 1);
  return tf.stridedSlice(
    x,
    [0, ...offsets, 0],
    [x.shape[0]!, ...ends, x.shape.at(-1)!],
    [1, ...slides.map(({ stride }) => stride), 1],
  );
}

/** Runs a kernel of tfjs that slides a window. One spatial axis becomes two. */
export function sliding(
  kernels: [string, string],
  inputs: Record<string, T>,
  attrs: Record<string, number[] | string>,
): T {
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
