const sinc = (x: number): number => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));

/** Each filter's weight for a pixel at the distance `x`, and the distance at which it ends. */
const FILTERS = {
  box: { radius: 0.5, weight: (x: number) => Number(x > -0.5 && x <= 0.5) },
  bilinear: { radius: 1, weight: (x: number) => Math.max(0, 1 - Math.abs(x)) },
  hamming: {
    radius: 1,
    weight: (x: number) => (Math.abs(x) < 1 ? sinc(x) * (0.54 + 0.46 * Math.cos(Math.PI * x)) : 0),
  },
  bicubic: {
    radius: 2,
    weight(signed: number) {
      const x = Math.abs(signed);
      return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < 2 ? -0.5 * (((x - 5) * x + 8) * x - 4) : 0;
    },
  },
  lanczos: { radius: 3, weight: (x: number) => (Math.abs(x) < 3 ? sinc(x) * sinc(x / 3) : 0) },
};

/** How pixels are blended in resizing, by Pillow's names. */
export type ResizeFilter = 'nearest' | 'box' | 'bilinear' | 'hamming' | 'bicubic' | 'lanczos';

export const FILTER_NAMES = ['nearest', ...Object.keys(FILTERS)];

/** One axis of a resize: the stretch of `length` pixels from `start` on, in a line of `size`, becomes `count` pixels. */
export interface Axis {
  size: number;
  start: number;
  length: number;
  count: number;
}

/** New pixel `i` blends `counts[i]` old ones from `firsts[i]` on, with the weights from `i * stride` on. */
export interface Taps {
  firsts: Int32Array;
  counts: Int32Array;
  weights: Float64Array;
  stride: number;
}

export function tapsOf({ size, start, length, count }: Axis, filter: keyof typeof FILTERS): Taps {
  const { radius, weight } = FILTERS[filter];
  const step = length / count;
  // In shrinking, the filter widens so that every old pixel counts.
  const widening = Math.max(1, step);
  const reach = radius * widening;
  const stride = 2 * Math.ceil(reach) + 1;
  const [firsts, counts, weights] = [new Int32Array(count), new Int32Array(count), new Float64Array(count * stride)];
  for (let i = 0; i < count; i++) {
    const centre = start + (i + 0.5) * step;
    const first = (firsts[i] = Math.max(0, Math.trunc(centre - reach + 0.5)));
    const taps = (counts[i] = Math.min(size, Math.trunc(centre + reach + 0.5)) - first);
    let total = 0;
    for (let tap = 0; tap < taps; tap++) {
      total += weights[i * stride + tap] = weight((first + tap - centre + 0.5) * (1 / widening));
    }
    for (let tap = 0; tap < taps && total !== 0; tap++) weights[i * stride + tap]! /= total;
  }
  return { firsts, counts, weights, stride };
}

/** The old pixel under each new one's centre. Adding up the steps rounds as Pillow does where a centre is on an edge. */
export function nearestOf({ size, start, length, count }: Axis): Int32Array {
  const step = length / count;
  const nearest = new Int32Array(count);
  for (let i = 0, centre = start + step / 2; i < count; i++, centre += step) nearest[i] = Math.min(size - 1, centre);
  return nearest;
}
