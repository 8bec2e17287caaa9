import * as tf from '@tensorflow/tfjs';
import { moveAxis } from '../base/shapes.ts';

export type Padding = 'valid' | 'same' | number | number[][];

/** The attributes that convolutions and poolings share. */
export interface WindowAttrs {
  strides: number | number[];
  pad: Padding;
  dilations?: number | number[];
  dataFormat?: string;
  dimRoundingMode?: 'floor' | 'round' | 'ceil';
}

/** How a window slides over an input. Each list has one entry for each spatial axis. */
export interface Sliding {
  input: number[];
  output: number[];
  window: number[];
  strides: number[];
  dilations: number[];
  paddings: [number, number][];
  /** The name under which every backend's kernels pad in just this way, if there is one. */
  mode?: 'valid' | 'same';
}

export const perAxis = (value: number | number[], axes: number): number[] =>
  Array.from({ length: axes }, (_, axis) => (typeof value === 'number' ? value : value[axis]!));

export const isChannelsFirst = ({ dataFormat }: WindowAttrs): boolean => dataFormat?.startsWith('NC') ?? false;

export const toChannelsLast = (x: tf.Tensor, attrs: WindowAttrs): tf.Tensor =>
  isChannelsFirst(attrs) ? moveAxis(x, 1, x.rank - 1) : x;

export const fromChannelsLast = (x: tf.Tensor, attrs: WindowAttrs): tf.Tensor =>
  isChannelsFirst(attrs) ? moveAxis(x, x.rank - 1, 1) : x;

/** Of a list with an entry for every axis of the input, those of the spatial axes. */
const spatial = <Entry>(all: Entry[], attrs: WindowAttrs): Entry[] =>
  isChannelsFirst(attrs) ? all.slice(2) : all.slice(1, -1);

function explicitPaddings(name: string, rank: number, attrs: WindowAttrs): number[][] {
  const { pad } = attrs;
  const isCount = (size: number): boolean => Number.isInteger(size) && size >= 0;
  const total = (paddings: number[][]): number => paddings.flat().reduce((sum, size) => sum + size, 0);
  if (pad === 'valid') return Array.from({ length: rank - 2 }, () => [0, 0]);
  if (typeof pad === 'number' && isCount(pad)) return Array.from({ length: rank - 2 }, () => [pad, pad]);
  if (Array.isArray(pad) && pad.length === rank && pad.every((pair) => pair.length === 2 && pair.every(isCount))) {
    if (total(spatial(pad, attrs)) === total(pad)) return spatial(pad, attrs);
  }
  throw new Error(
    `${name}: the padding ${JSON.stringify(pad)} is not 'valid', 'same', a whole number, ` +
      `or ${rank} pairs of whole numbers with [0, 0] for the batch and the channels.`,
  );
}

/** Works out the padding and the output's size. Throws if nothing is left, which would kill TensorFlow's process. */
export function slide(name: string, inputShape: number[], window: number[], attrs: WindowAttrs): Sliding {
  const input = spatial(inputShape, attrs);
  const strides = perAxis(attrs.strides, input.length);
  const dilations = perAxis(attrs.dilations ?? 1, input.length);
  if (![...window, ...strides, ...dilations].every((size) => Number.isInteger(size) && size > 0)) {
    throw new Error(
      `${name}: the window [${window.join()}], strides [${strides.join()}] and dilations [${dilations.join()}] ` +
        'must be whole numbers above 0.',
    );
  }
  const spans = window.map((size, i) => (size - 1) * dilations[i]! + 1);
  const overhang = (i: number, count: number): number => (count - 1) * strides[i]! + spans[i]! - input[i]!;
  const sameTotals = input.map((size, i) => overhang(i, Math.ceil(size / strides[i]!)));
  const same = sameTotals.map((total) => Math.max(total, 0)).map((total) => [total >> 1, total - (total >> 1)]);
  const asked = attrs.pad === 'same' ? same : explicitPaddings(name, inputShape.length, attrs);

  const round = Math[attrs.dimRoundingMode ?? 'floor'];
  const output = asked.map(([before, after], i) => round((input[i]! + before! + after! - spans[i]!) / strides[i]!) + 1);
  if (output.some((size) => size < 1) || input.includes(0)) {
    throw new Error(
      `${name}: the output would be empty, since a window spanning [${spans.join()}] does not fit ` +
        `an input of size [${input.join()}] with padding ${JSON.stringify(attrs.pad)}. ` +
        "Use a larger input, 'same' padding, a smaller window or fewer downsampling layers.",
    );
  }
  const paddings = asked.map(([before], i): [number, number] => [
    before!,
    Math.max(overhang(i, output[i]!) - before!, 0),
  ]);
  const sliding = { input, output, window, strides, dilations, paddings };
  if (paddings.flat().every((size) => size === 0)) return { ...sliding, mode: 'valid' };
  // tfjs's 3-D kernels misplace the windows where 'same' has room to spare.
  const isSame = paddings.join() === same.join() && sameTotals.every((total) => total >= 0);
  return isSame ? { ...sliding, mode: 'same' } : sliding;
}

/** Pads the spatial axes of a channels-last tensor. */
export function padSpace(x: tf.Tensor, paddings: [number, number][], value = 0): tf.Tensor {
  return tf.pad(x, [[0, 0], ...paddings, [0, 0]], value);
}

/** Undoes `padSpace`. */
export function cropSpace(x: tf.Tensor, { paddings, input }: Pick<Sliding, 'paddings' | 'input'>): tf.Tensor {
  return tf.slice(x, [0, ...paddings.map(([before]) => before), 0], [-1, ...input, -1]);
}
