import { range as sequence, ticks as roundNumbers } from 'd3-array';
import { formatCount, formatTick, formatValue } from './format.ts';
import type { XAxis } from './x-axis.ts';
import type { Range } from './zoom.ts';

export interface Tick {
  value: number;
  label: string;
}

const TIME_UNITS = [
  { name: 'd', seconds: 86_400 },
  { name: 'h', seconds: 3600 },
  { name: 'min', seconds: 60 },
  { name: 's', seconds: 1 },
];

/** Maps values to pixels. On a log scale, zero and less give NaN or an infinity. */
export function linearMap([low, high]: Range, [from, to]: Range, isLog = false): (value: number) => number {
  // Halved, because a diverging run reaches values whose difference overflows.
  const warp = isLog ? Math.log10 : (value: number): number => value / 2;
  const [start, width] = [warp(low), warp(high) - warp(low)];
  if (!(width > 0)) return (value) => (Number.isFinite(warp(value)) ? (from + to) / 2 : NaN);
  return (value) => from + ((warp(value) - start) / width) * (to - from);
}

/** About `count` round values. */
export function valueTicks([low, high]: Range, count: number, isLog: boolean): Tick[] {
  const decades = isLog ? Math.log10(high) - Math.log10(low) : 0;
  // No round number can be computed for a range at the limits of floating point.
  const isFlat = high - low <= Math.max(Math.abs(high) * 1e-12, 1e-300);
  const round = decades > 0.9 ? logTicks(low, high, count) : isFlat ? [] : roundNumbers(low, high, count);
  const ticks = round
    .filter((value) => value >= low && value <= high)
    .map((value) => ({ value, label: formatTick(value) }));
  if (ticks.length > 1) return ticks;
  const labelled = (digits: number): Tick[] =>
    [low, high].map((value) => ({ value, label: formatValue(value, digits) }));
  return [5, 13].map(labelled).find(([a, b]) => a!.label !== b!.label) ?? labelled(5).slice(1);
}

export function axisTicks([start, end]: Range, count: number, axis: XAxis): Tick[] {
  if (axis === 'time') {
    const { name, seconds } = TIME_UNITS.find((unit) => end >= 3 * unit.seconds) ?? TIME_UNITS.at(-1)!;
    const values = roundNumbers(start / seconds, end / seconds, count);
    return values.map((value) => ({ value: value * seconds, label: `${formatTick(value)} ${name}` }));
  }
  const values = roundNumbers(start, end, count);
  const whole = values.filter(Number.isInteger);
  if (axis === 'epoch' && whole.length < 2) return values.map((value) => ({ value, label: formatTick(value) }));
  const isInThousands = whole.every((value) => value % 1000 === 0);
  const format = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 15 }).format;
  return whole.map((value) => ({ value, label: isInThousands ? format(value) : formatCount(value) }));
}

function logTicks(low: number, high: number, count: number): number[] {
  const [first, last] = [Math.log10(low), Math.log10(high)];
  const stride = Math.ceil((last - first) / (count + 2));
  const factors = last - first > count / 2 ? [1] : [1, 2, 5];
  const powers = sequence(Math.floor(first / stride) * stride, last + 1, stride);
  return [...new Set(powers.flatMap((power) => factors.map((factor) => Number(`${factor}e${power}`))))];
}
