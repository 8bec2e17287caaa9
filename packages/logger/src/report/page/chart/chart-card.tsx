import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import { formatCount, formatValue, plural } from '../model/format.ts';
import { findRunaways, suitsLogScale, type Chart, type Line } from '../model/plan-charts.ts';
import { hasAxis, type XAxis } from '../model/x-axis.ts';
import { highlighting, type View } from '../view.ts';
import { Plot } from './plot.tsx';
import { Sized } from './sized.tsx';

/** Past these, the table of runs is the legend, and notes are only counted. */
const MOST_IN_LEGEND = 12;
const MOST_NOTES = 4;

export function ChartCard({ chart, view }: { chart: Chart; view: View }): VNode {
  const choice = view.logScales.find(([title]) => title === chart.title)?.[1];
  const setChoice = (isLog: boolean): void =>
    view.set({ logScales: [...new Map(view.logScales).set(chart.title, isLog)] });
  const suitsLog = useMemo(() => suitsLogScale(chart), [chart]);
  // New data may change what suits, but not under the eyes of someone who has zoomed in.
  const usual = useRef(suitsLog);
  if (!view.zoom) usual.current = suitsLog;
  const isLog = choice ?? usual.current;
  const notes = notesOn(
    chart.lines.filter(({ key }) => !view.hidden.has(key)),
    isLog,
    view.axis,
  );
  return (
    <section class="card chart" aria-label={chart.title}>
      <div class="card-head">
        <h2>{chart.title}</h2>
        <label>
          <input type="checkbox" checked={isLog} onChange={() => setChoice(!isLog)} /> log scale
        </label>
      </div>
      <Sized>{(width) => <Plot chart={chart} view={view} isLog={isLog} width={width} />}</Sized>
      {chart.lines.length <= MOST_IN_LEGEND && <Legend lines={chart.lines} view={view} />}
      {notes.slice(0, MOST_NOTES).map((note) => (
        <p class="note">{note}</p>
      ))}
      {notes.length > MOST_NOTES && <p class="note">and {notes.length - MOST_NOTES} more lines like these</p>}
    </section>
  );
}

function Legend({ lines, view }: { lines: Line[]; view: View }): VNode {
  return (
    <div class="legend">
      {lines.map(({ key, label, color, curve }) => (
        <button
          key={key}
          aria-pressed={!view.hidden.has(key)}
          title={`${curve.lastValue} at step ${formatCount(curve.lastStep)}, the latest. Click to hide or show the line.`}
          onClick={() => view.toggle(key)}
          {...highlighting(view, key)}
        >
          <i class="swatch" style={{ color }} />
          <span>{label}</span> <small>{formatValue(Number(curve.lastValue))}</small>
        </button>
      ))}
    </div>
  );
}

/** Tells of all that the chart cannot draw. */
function notesOn(lines: Line[], isLog: boolean, axis: XAxis): string[] {
  const unplaced = lines.filter(({ run }) => !hasAxis(run, axis)).length;
  const nonPositive = isLog ? lines.reduce((sum, { curve }) => sum + curve.nonPositive, 0) : 0;
  return [
    unplaced > 0 && `Not drawn: ${plural(unplaced, 'run')} with no ${axis} logged`,
    nonPositive > 0 && `Not drawn on a log scale: ${plural(nonPositive, 'value')} of zero or less`,
    ...findRunaways(lines).map(
      ({ label, curve }) =>
        `${label} rises off the scale, to ${formatValue(curve.highest!.value, 3)}. Hide the others to see it.`,
    ),
    ...lines.map(({ label, curve: { nonFinite } }) => {
      const { count, firstStep } = nonFinite;
      return (
        count > 0 && `${label}: ${formatCount(count)} NaN or infinite, the first at step ${formatCount(firstStep)}`
      );
    }),
  ].filter((note) => note !== false);
}
