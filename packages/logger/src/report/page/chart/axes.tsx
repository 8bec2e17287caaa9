import type { VNode } from 'preact';
import type { Tick } from '../model/scale.ts';
import { textWidth, type Frame } from './frame.ts';

const LABEL_GAP = 8;

/** The grid and its labels. The values of `xTicks` are pixels. */
export function Axes({ frame, xTicks }: { frame: Frame; xTicks: Tick[] }): VNode {
  const { left, right, top, bottom, yOf, yTicks } = frame;
  return (
    <g class="axes" aria-hidden="true">
      {yTicks.map(({ value, label }) => (
        <g transform={`translate(0 ${Math.round(yOf(value)) + 0.5})`}>
          <line x1={left} x2={right} />
          <text class="y" x={left - 6} dy="0.35em">
            {label}
          </text>
        </g>
      ))}
      {xTicks.map(({ value }) => (
        <line transform={`translate(${Math.round(value) + 0.5} 0)`} y1={top} y2={bottom} />
      ))}
      {fitLabels(xTicks, frame.width).map(({ value, label }) => (
        <text class="x" x={value} y={bottom + 16}>
          {label}
        </text>
      ))}
    </g>
  );
}

/** Labels are moved inside the chart, and thinned evenly until none touches the next. None is cut. */
function fitLabels(ticks: Tick[], width: number): Tick[] {
  const labels = ticks
    .map((tick) => ({ ...tick, half: textWidth(tick.label) / 2 + 1 }))
    .filter(({ half }) => 2 * half <= width)
    .map(({ value, label, half }) => ({ value: Math.min(Math.max(value, half), width - half), label, half }));
  for (let stride = 1; ; stride++) {
    const kept = labels.filter((_, i) => i % stride === 0);
    const isClear = (i: number): boolean =>
      kept[i]!.value - kept[i - 1]!.value >= kept[i]!.half + kept[i - 1]!.half + LABEL_GAP;
    if (kept.every((_, i) => i === 0 || isClear(i))) return kept;
  }
}
