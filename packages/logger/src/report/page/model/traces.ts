import { bisectLeft, bisectRight } from 'd3-array';
import { withDetail } from './detail.ts';
import { findRunaways, type Line } from './plan-charts.ts';
import { convertRange, hasAxis, placeOf, type XAxis } from './x-axis.ts';
import type { Range, ZoomBounds } from './zoom.ts';

/** A line with its points' places on the chosen axis. */
export interface Trace extends Line {
  places: number[];
}

/** Among many lines, dots and bands would hide the rest. */
export function showsDetail(traces: readonly Trace[]): boolean {
  return traces.length <= 12;
}

export function toTraces(lines: readonly Line[], axis: XAxis, zoom: Range | null): Trace[] {
  return lines
    .filter(({ run }) => hasAxis(run, axis))
    .map((line) => {
      const steps = zoom && line.curve.spans && convertRange(line.run, zoom, axis, 'step');
      const curve = steps ? withDetail(line.curve, steps) : line.curve;
      return { ...line, curve, places: curve.steps.map((step) => placeOf(line.run, axis, step)) };
    });
}

/** From the first step to the last, NaN or not. A zoom ends at about two steps. */
export function zoomBounds(traces: readonly Trace[], axis: XAxis): ZoomBounds {
  const ends = traces.flatMap(({ run, curve: { steps, spans, lastStep, nonFinite } }) =>
    [spans?.firstSteps[0] ?? steps[0], steps.at(-1), lastStep, nonFinite.count > 0 ? nonFinite.firstStep : undefined]
      .filter((step) => step !== undefined)
      .map((step) => ({ step, place: placeOf(run, axis, step) })),
  );
  const extent = (values: number[]): Range => (values.length > 0 ? [Math.min(...values), Math.max(...values)] : [0, 1]);
  const whole = extent(ends.map(({ place }) => place));
  const [first, last] = extent(ends.map(({ step }) => step));
  return { whole, narrowest: (2 * (whole[1] - whole[0])) / (last - first || 1) };
}

/** The indices of the points inside a range, with the end left out. */
export function indicesIn({ places }: Trace, [start, end]: Range): Range {
  return [bisectLeft(places, start), bisectRight(places, end)];
}

/** With one more point on each side, which a line needs to reach the edges. */
export function indicesAround(trace: Trace, range: Range): Range {
  const [from, to] = indicesIn(trace, range);
  const isOutside = to === 0 || from === trace.places.length;
  return isOutside ? [0, 0] : [Math.max(from - 1, 0), Math.min(to + 1, trace.places.length)];
}

/** The values that a chart spans in a range, or null if there is none. A runaway counts only if it is alone there. */
export function valueRange(traces: readonly Trace[], range: Range, isLog: boolean): Range | null {
  const runaways = findRunaways(traces);
  const others = traces.filter((trace) => !runaways.includes(trace));
  return extremesOf(others, range, isLog) ?? extremesOf(runaways, range, isLog);
}

function extremesOf(traces: readonly Trace[], range: Range, isLog: boolean): Range | null {
  let [low, high] = [Infinity, -Infinity];
  for (const trace of traces) {
    const inside = indicesIn(trace, range);
    const [from, to] = inside[1] - inside[0] > 1 ? inside : indicesAround(trace, range);
    const { values, spans } = trace.curve;
    for (const column of spans && showsDetail(traces) ? [values, spans.mins, spans.maxes] : [values]) {
      for (const value of column.slice(from, to)) {
        if (isLog && value <= 0) continue;
        low = Math.min(low, value);
        high = Math.max(high, value);
      }
    }
  }
  return low <= high ? [low, high] : null;
}
