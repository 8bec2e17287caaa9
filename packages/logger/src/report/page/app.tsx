import type { VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import type { PageData } from '../page-data.ts';
import { Header } from './cards/header.tsx';
import { Hyperparams } from './cards/hyperparams.tsx';
import { Matrices } from './cards/matrices.tsx';
import { RunSummary } from './cards/run-summary.tsx';
import { RunsTable } from './cards/runs-table.tsx';
import { Sweep } from './cards/sweep.tsx';
import { TextTables } from './cards/text-tables.tsx';
import { Toolbar } from './cards/toolbar.tsx';
import { Winner } from './cards/winner.tsx';
import { ChartCard } from './chart/chart-card.tsx';
import { sortRuns } from './model/columns.ts';
import { metricNames, planCharts } from './model/plan-charts.ts';
import { statusOf } from './model/status.ts';
import { matchesFilter, useView } from './view.ts';

const HINT =
  'Drag over a chart or pinch it to zoom, and double-click to reset. Shift-drag, or one finger, moves a zoomed chart. ' +
  'On a focused chart, the arrow keys read values, + and − zoom, and 0 resets.';

export function App({ data: unsorted, now, tabTitle }: { data: PageData; now: number; tabTitle: string }): VNode {
  const view = useView(unsorted.runs);
  const runs = useMemo(() => sortRuns(unsorted.runs, view.order, now), [unsorted, view.order]);
  const data = { ...unsorted, runs };
  const charts = useMemo(() => planCharts(runs), [runs]);
  const only = runs.length === 1 ? runs[0] : undefined;
  const shown = only ? runs : runs.filter(({ name }) => !view.hidden.has(name));
  const hasNoMatch = view.filter.trim() !== '' && !metricNames(runs).some((name) => matchesFilter(view, name));
  const status = only?.progress && statusOf(only, now).word;
  useEffect(() => void (document.title = status ? `${tabTitle} · ${status}` : tabTitle), [status]);

  return (
    <>
      <Header data={data} now={now} />
      <main>
        {data.ranking && <Winner {...data.ranking} />}
        {only ? (
          <RunSummary run={only} data={data} now={now} view={view} />
        ) : (
          <RunsTable data={data} now={now} view={view} />
        )}
        {!only && <Sweep data={data} now={now} view={view} />}
        <Toolbar runs={runs} view={view} />
        {hasNoMatch && (
          <p class="ending plain" role="status">
            No metric has “{view.filter.trim()}” in its name.{' '}
            <button class="link" onClick={() => view.set({ filter: '' })}>
              Show all
            </button>
          </p>
        )}
        <div class="cards">
          {charts
            .filter(({ lines }) => lines.some(({ curve }) => matchesFilter(view, curve.name)))
            .map((chart) => (
              <ChartCard key={chart.title} chart={chart} view={view} />
            ))}
          <Hyperparams runs={runs} />
          <TextTables runs={shown} isComparison={!only} />
          <Matrices runs={shown} isComparison={!only} />
        </div>
      </main>
      <footer id="hint">{charts.length > 0 && HINT}</footer>
    </>
  );
}
