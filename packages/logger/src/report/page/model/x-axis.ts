import { bisectLeft } from 'd3-array';
import type { PageRun, Ruler } from '../../page-data.ts';
import type { Range } from './zoom.ts';

export type XAxis = 'step' | 'epoch' | 'time';

const STEPS: Ruler = { steps: [0, 1], places: [0, 1] };

export function hasAxis(run: PageRun, axis: XAxis): boolean {
  return rulerOf(run, axis) !== null;
}

/** Where a step lies on an axis that the run has. */
export function placeOf(run: PageRun, axis: XAxis, step: number): number {
  const { steps, places } = rulerOf(run, axis)!;
  // An unfinished epoch is taken to be as long as the last. Of the time outside the clock's steps, nothing is known.
  return interpolate(steps, places, axis === 'time' ? Math.min(Math.max(step, steps[0]!), steps.at(-1)!) : step);
}

/** The same stretch of a run, on another axis. */
export function convertRange(run: PageRun, range: Range, from: XAxis, to: XAxis): Range | null {
  const { steps, places } = rulerOf(run, from)!;
  const [start = 0, end = 0] = range.map((place) => placeOf(run, to, interpolate(places, steps, place)));
  return end > start ? [start, end] : null;
}

function rulerOf(run: PageRun, axis: XAxis): Ruler | null {
  return { step: STEPS, epoch: run.epochs, time: run.seconds }[axis];
}

/** Past the ends, the nearest piece goes on. */
function interpolate(xs: number[], ys: number[], x: number): number {
  const right = bisectLeft(xs, x, 1, xs.length - 1);
  const width = xs[right]! - xs[right - 1]!;
  return ys[right - 1]! + (width > 0 ? ((x - xs[right - 1]!) / width) * (ys[right]! - ys[right - 1]!) : 0);
}
