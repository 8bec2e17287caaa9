import type { TypedArray } from '@x/collections';

/** A picture's values, row by row, with the channels of a pixel side by side. */
export interface Picture {
  data: TypedArray;
  height: number;
  width: number;
  channels: number;
}

/** A rectangle of a picture. It may reach past the edges, where the picture counts as black. */
export interface Window {
  top: number;
  left: number;
  height: number;
  width: number;
  mirrored: boolean;
}

/** Writes `value * gain + offset` to `target` for each value of one channel in the window. */
export function cutWindow(
  { data, height, width, channels }: Picture,
  window: Window,
  channel: number,
  { gain, offset }: { gain: number; offset: number },
  target: Float32Array,
): void {
  const step = window.mirrored ? -1 : 1;
  const firstColumn = window.mirrored ? window.left + window.width - 1 : window.left;
  let at = channel;
  for (let row = window.top; row < window.top + window.height; row++) {
    const isInside = row >= 0 && row < height;
    for (let i = 0, column = firstColumn; i < window.width; i++, column += step, at += channels) {
      const value = isInside && column >= 0 && column < width ? data[(row * width + column) * channels + channel]! : 0;
      target[at] = value * gain + offset;
    }
  }
}
