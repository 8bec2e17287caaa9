import type { Shape, Sliding } from '@x/graph';

/** A window that slides over an input and gives an output. Both shapes are `[batch, ...space, channels]`. */
export interface Slide {
  input: Shape;
  output: Shape;
  window: Shape;
  strides: Shape;
  /** The cells before the first of each axis. */
  padding: Shape;
}

export function slideOf(input: Shape, output: Shape, window: Shape, { strides, pad }: Sliding): Slide {
  const total = (size: number, i: number): number => (output[i + 1]! - 1) * strides[i]! + size - input[i + 1]!;
  const padding = window.map((size, i) => (pad === 'same' ? Math.max(0, total(size, i)) >> 1 : 0));
  return { input, output, window, strides, padding };
}

/** How many cells of an axis the windows cover, from the first cell of padding on. */
export const reachOf = ({ output, strides, window }: Slide, axis: number): number =>
  (output[axis + 1]! - 1) * strides[axis]! + window[axis]!;
