import { bisectCenter } from 'd3-array';
import { formatCount, formatValue, plural } from './format.ts';
import { indicesIn, type Trace } from './traces.ts';
import type { Range } from './zoom.ts';

/** One point of one line. */
export interface Reading {
  trace: Trace;
  index: number;
}

/** Each line's nearest point inside the range. A line with none there has no reading. */
export function readingsAt(traces: readonly Trace[], place: number, range: Range): Reading[] {
  return traces.flatMap((trace) => {
    const [from, to] = indicesIn(trace, range);
    return from < to ? [{ trace, index: bisectCenter(trace.places, place, from, to) }] : [];
  });
}

/** Says which steps a point is from, since that need not be where the pointer is. */
export function describeReading({ trace, index }: Reading, withExtremes: boolean): { value: string; source: string } {
  const { steps, values, spans } = trace.curve;
  if (!spans || spans.counts[index] === 1) {
    return { value: formatValue(values[index]!, 7), source: `step ${formatCount(steps[index]!)}` };
  }
  const [first, last] = [spans.firstSteps, spans.lastSteps].map((column) => formatCount(column[index]!));
  const [min, max] = [spans.mins, spans.maxes].map((column) => formatValue(column[index]!));
  const extremes = withExtremes ? ` (${plural(spans.counts[index]!, 'value')}, ${min} to ${max})` : '';
  return { value: formatValue(values[index]!), source: `mean of steps ${first}–${last}${extremes}` };
}
