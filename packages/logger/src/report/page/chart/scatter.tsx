import { leastIndex } from 'd3-array';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatValue } from '../model/format.ts';
import { compareValues, type Hyperparam } from '../model/hyperparams.ts';
import { extentOf, hyperparamAxis } from '../model/sweep.ts';
import { Axes } from './axes.tsx';
import { HEIGHT, layOutFrame } from './frame.ts';
import { pixelOfEvent } from './gestures.ts';
import { Readout } from './readout.tsx';

const MOVES: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** A run in a plot of one hyperparameter. */
export interface Trial {
  name: string;
  color: string;
  status: string;
  setting: Hyperparam;
  result: number;
  isFinished: boolean;
  isBest: boolean;
}

interface ScatterProps {
  name: string;
  trials: Trial[];
  highlighted: string | null;
  width: number;
}

export function Scatter({ name, trials, highlighted, width }: ScatterProps): VNode {
  const [pointed, setPointed] = useState<string>();
  const { range, isLog } = extentOf(trials.map(({ result }) => result));
  const frame = layOutFrame(width, range, isLog);
  const { shareOf, ticks } = hyperparamAxis(trials.map(({ setting }) => setting));
  const xOf = (share: number): number => frame.left + share * (frame.right - frame.left);
  const dots = trials
    .map((trial) => ({ ...trial, x: xOf(shareOf(trial.setting)), y: frame.yOf(trial.result) }))
    .sort((a, b) => compareValues(a.setting, b.setting) || a.result - b.result);
  const current = dots.find((dot) => dot.name === pointed);

  function point(event: PointerEvent): void {
    const { x, y } = pixelOfEvent(event);
    setPointed(dots[leastIndex(dots, (dot) => Math.hypot(dot.x - x, dot.y - y))!]?.name);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const move = MOVES[event.key];
    if (event.key === 'Escape') setPointed(undefined);
    if (!move || event.altKey || event.metaKey) return;
    event.preventDefault();
    setPointed(dots.at(current ? (dots.indexOf(current) + move) % dots.length : Math.min(move, 0))!.name);
  }

  return (
    <div
      class="plot"
      role="application"
      aria-label={`The result by ${name}. The arrow keys read each run.`}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onPointerDown={point}
      onPointerMove={point}
      onPointerLeave={({ pointerType }) => pointerType !== 'touch' && setPointed(undefined)}
      onBlur={() => setPointed(undefined)}
    >
      <svg width={width} height={HEIGHT}>
        <Axes frame={frame} xTicks={ticks.map(({ value, label }) => ({ value: xOf(value), label }))} />
        {dots.map((dot) => (
          <g key={dot.name} style={{ color: dot.color }} transform={`translate(${dot.x} ${dot.y})`}>
            {dot.isBest && <circle class="ring" r="8.5" />}
            <circle
              class={dot.isFinished ? 'trial' : 'trial unfinished'}
              data-run={dot.name}
              r={[pointed, highlighted].includes(dot.name) ? 7 : 4}
            />
          </g>
        ))}
      </svg>
      <Readout
        isOnLeft={(current?.x ?? 0) > xOf(0.5)}
        rows={(current ? [current] : []).map(({ color, name: label, result, setting, status }) => ({
          color,
          label,
          value: formatValue(result, 7),
          source: `${name} = ${setting}, ${status}`,
        }))}
      />
    </div>
  );
}
