import type { VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import type { PageData } from '../page-data.ts';
import { Header } from './cards/header.tsx';
import { Hyperparams } from './cards/hyperparams.tsx';
import { Matrices } from './cards/matrices.tsx';
import { RunSummary } from './cards/run-summary.tsx';
import { RunsTable } from './cards/runs-table.tsx';
import { Sweep } from './cards/sweep.tsx';
import { Toolbar } from './cards/toolbar.tsx';
import { ChartCard } from './chart/chart-card.tsx';
import { planCharts } from './model/plan-charts.ts';
import { statusOf } from './model/status.ts';
import { matchesFilter, useView } from './view.ts';

const HINT =
  'Drag over a chart or pinch it to zoom, and double-click to reset. Shift-drag, or one finger, moves a zoomed chart. ' +
  'On a focused chart, the arrow keys read values, + and − zoom, and 0 resets.';

export function App({ data, now, tabTitle }: { data: PageData; now: number; tabTitle: string }): VNode {
  const { runs } = data;
  const view = useView();
  const charts = useMemo(() => planCharts(runs), [runs]);
  const only = runs.length === 1 ? runs[0] : undefined;
  const status = only?.progress && statusOf(only, now).word;
  useEffect(() => void (document.title = status ? `${tabTitle} · ${status}` : tabTitle), [status]);

  return (
    <>
      <Header data={data} now={now} />
      <main>
        {only ? (
          <RunSummary run={only} data={data} now={now} view={view} />
        ) : (
          <RunsTable data={data} now={now} view={view} />
        )}
        {!only && <Sweep runs={runs} now={now} view={view} />}
        <Toolbar runs={runs} view={view} />
        <div class="cards">
          {charts
            .filter(({ lines }) => lines.some(({ curve }) => matchesFilter(view, curve.name)))
            .map((chart) => (
              <ChartCard key={chart.title} chart={chart} view={view} />
            ))}
          <Hyperparams runs={runs} />
          <Matrices runs={only ? runs : runs.filter(({ name }) => !view.hidden.has(name))} isComparison={!only} />
        </div>
      </main>
      <footer id="hint">{charts.length > 0 && HINT}</footer>
    </>
  );
}
