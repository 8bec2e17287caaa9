import { range as sequence } from 'd3-array';
import type { VNode } from 'preact';
import { indicesAround, showsDetail, type Trace } from '../model/traces.ts';
import type { PlotArea } from './plot-area.ts';

const MOST_DOTS = 60;
/** Browsers draw nothing for far larger coordinates. */
const FAR = 1e6;

export function Curves({ area }: { area: PlotArea }): VNode {
  const isDetailed = showsDetail(area.traces);
  return (
    <g class="curves">
      {area.traces.map((trace) => (
        <Curve key={trace.key} area={area} trace={trace} isDetailed={isDetailed} />
      ))}
    </g>
  );
}

export function Curve({ area, trace, isDetailed }: { area: PlotArea; trace: Trace; isDetailed: boolean }): VNode {
  const { values, spans } = trace.curve;
  const indices = sequence(...indicesAround(trace, area.range));
  const isDrawn = (i: number): boolean => Number.isFinite(area.yOf(values[i] ?? NaN));
  const drawn = indices.filter(isDrawn);
  const at = (column: number[], i: number): string => {
    const y = area.yOf(column[i]!);
    const top = Number.isFinite(y) ? Math.min(Math.max(y, -FAR), FAR) : area.bottom;
    return `${area.xOf(trace.places[i]!).toFixed(1)} ${top.toFixed(1)}`;
  };
  // A line breaks where a log scale has no place for a value.
  const line = drawn.map((i, n) => (drawn[n - 1] === i - 1 ? 'L' : 'M') + at(values, i)).join('');
  const isSparse = isDetailed && indices.length <= MOST_DOTS;
  const dots = drawn.filter((i) => isSparse || !(isDrawn(i - 1) || isDrawn(i + 1)));
  const band = isDetailed &&
    spans &&
    drawn.length > 0 && [...drawn.map((i) => at(spans.maxes, i)), ...drawn.toReversed().map((i) => at(spans.mins, i))];
  return (
    <g class={isSparse ? 'curve sparse' : 'curve'} data-line={trace.label} style={{ color: trace.color }}>
      {band && <path class="band" d={`M${band.join('L')}Z`} />}
      <path class="line" d={line} />
      <path class={values.length === 1 ? 'dots lone' : 'dots'} d={dots.map((i) => `M${at(values, i)}h0`).join('')} />
    </g>
  );
}
