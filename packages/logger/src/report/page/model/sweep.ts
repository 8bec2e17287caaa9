import { greatest } from 'd3-array';
import type { PageRun } from '../../page-data.ts';
import { formatValue } from './format.ts';
import { compareValues, type Hyperparam } from './hyperparams.ts';
import { metricNames } from './plan-charts.ts';
import { linearMap, valueTicks, type Tick } from './scale.ts';
import type { Range } from './zoom.ts';

export const SUMMARIES = ['lowest', 'highest', 'latest'] as const;
/** Values that span this ratio were most likely drawn on a log scale. */
const LOG_RATIO = 50;

/** What a run is judged by. */
export interface Result {
  metric: string;
  summary: (typeof SUMMARIES)[number];
}

/** The metric that most runs name as their best, in the direction that they judged it. */
export function defaultResult(runs: readonly PageRun[]): Result | undefined {
  const judged = runs.flatMap(({ best }) => (best ? [best.metric] : []));
  const metric = greatest(judged, (name) => judged.filter((other) => other === name).length) ?? metricNames(runs)[0];
  if (metric === undefined) return undefined;
  const agreeing = (summary: Result['summary']): number =>
    runs.filter((run) => run.best?.metric === metric && run.best.value === resultOf(run, { metric, summary })).length;
  const lead = agreeing('lowest') - agreeing('highest');
  return { metric, summary: lead < 0 ? 'highest' : lead > 0 || metric.includes('loss') ? 'lowest' : 'latest' };
}

/** NaN if the run has none. */
export function resultOf({ curves }: PageRun, { metric, summary }: Result): number {
  const curve = curves.find(({ name }) => name === metric);
  return Number(summary === 'latest' ? curve?.lastValue : curve?.[summary]?.value);
}

export function extentOf(values: readonly number[]): { range: Range; isLog: boolean } {
  const range = [Math.min(...values), Math.max(...values)] as const;
  return { range, isLog: range[0] > 0 && range[1] / range[0] >= LOG_RATIO };
}

/** Lays out a hyperparameter from 0 to 1: numbers by size, anything else in a slot for each value. */
export function hyperparamAxis(values: readonly Hyperparam[]): {
  shareOf(value: Hyperparam): number;
  ticks: Tick[];
  isLog: boolean;
} {
  const distinct = [...new Set(values)].sort(compareValues);
  if (distinct.every((value) => typeof value === 'number')) {
    const { range, isLog } = extentOf(distinct);
    const map = linearMap(range, [0.06, 0.94], isLog);
    const ticks =
      distinct.length <= 4
        ? distinct.map((value) => ({ value, label: formatValue(value, 3) }))
        : valueTicks(range, 4, isLog);
    return {
      shareOf: (value) => map(value as number),
      ticks: ticks.map(({ value, label }) => ({ value: map(value), label })),
      isLog,
    };
  }
  const shareOf = (value: Hyperparam): number => (distinct.indexOf(value) + 0.5) / distinct.length;
  return { shareOf, ticks: distinct.map((value) => ({ value: shareOf(value), label: String(value) })), isLog: false };
}
