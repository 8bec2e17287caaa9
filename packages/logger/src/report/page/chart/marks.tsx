import type { VNode } from 'preact';
import type { PageRun } from '../../page-data.ts';
import { placeOf } from '../model/x-axis.ts';
import { textWidth } from './frame.ts';
import type { PlotArea } from './plot-area.ts';

/** A ring on each run's best value. One run's charts also get a rule at its best step, and at its first NaN. */
export function Marks({ area, isComparison }: { area: PlotArea; isComparison: boolean }): VNode {
  const { traces, top, bottom, left, right, range } = area;
  function xAt(run: PageRun, step: number): number {
    const place = placeOf(run, area.axis, step);
    return place >= range[0] && place <= range[1] ? area.xOf(place) : NaN;
  }
  function rule(kind: string, x: number, label: string, y: number): VNode | false {
    const half = textWidth(label) / 2 + 2;
    return (
      Number.isFinite(x) && (
        <g class={`rule ${kind}`}>
          <line x1={x} x2={x} y1={top + 2} y2={bottom} />
          <text x={Math.min(Math.max(x, left + half), right - half)} y={y}>
            {label}
          </text>
        </g>
      )
    );
  }
  const run = isComparison ? undefined : traces[0]?.run;
  const broken = traces.flatMap(({ curve: { nonFinite } }) => (nonFinite.count > 0 ? [nonFinite.firstStep] : []));
  return (
    <g>
      {run?.best && rule('best', xAt(run, run.best.step), 'best', top)}
      {run && broken.length > 0 && rule('broken', xAt(run, Math.min(...broken)), 'not finite', bottom - 4)}
      {traces.map(({ run, curve, color }) => {
        if (run.best?.metric !== curve.name) return null;
        const [x, y] = [xAt(run, run.best.step), area.yOf(run.best.value)];
        return (
          Number.isFinite(x) &&
          y >= top &&
          y <= bottom && <circle class="ring" cx={x} cy={y} r={isComparison ? 3.5 : 6} style={{ color }} />
        );
      })}
    </g>
  );
}
