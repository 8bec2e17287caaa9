import type { Shape, Sliding } from '@x/graph';
import type { View } from '../memory/views.ts';
import type { Planned } from '../planning/schedule.ts';
import type { Planner } from './lowering.ts';

/** A window that slides over an input and gives an output. Both shapes are `[batch, ...space, channels]`. */
export interface Slide {
  input: Shape;
  output: Shape;
  window: Shape;
  strides: Shape;
  /** Each spatial axis has this many cells of padding before the input. */
  padding: Shape;
}

export function slideOf(input: Shape, output: Shape, window: Shape, { strides, pad }: Sliding): Slide {
  const total = (size: number, i: number): number => (output[i + 1]! - 1) * strides[i]! + size - input[i + 1]!;
  const padding = window.map((size, i) => (pad === 'same' ? Math.max(0, total(size, i)) >> 1 : 0));
  return { input, output, window, strides, padding };
}

/** Returns how many cells the windows span along an axis, padding included. */
export const reachOf = ({ output, strides, window }: Slide, axis: number): number =>
  (output[axis + 1]! - 1) * strides[axis]! + window[axis]!;

/** A convolution and its filter's gradient read the same padded copy. */
const paddedCopies = new WeakMap<Planned, Map<string, View>>();

/** A dense view of the pictures, with zeros before and after each spatial axis. */
export function padded(p: Planner, x: Planned, margins: Shape[]): View {
  const copies = paddedCopies.get(x) ?? paddedCopies.set(x, new Map()).get(x)!;
  const key = margins.join();
  if (!copies.has(key)) {
    const paddings = [[0, 0], ...margins, [0, 0]];
    const isPadded = margins.flat().some((cells) => cells > 0);
    copies.set(key, p.schedule.dense(isPadded ? (p.op('pad', [x, 0], { paddings }) as Planned) : x));
  }
  return copies.get(key)!;
}
