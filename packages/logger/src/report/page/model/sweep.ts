import { greatest } from 'd3-array';
import type { PageData, PageRun } from '../../page-data.ts';
import { formatValue } from './format.ts';
import { compareValues, type Hyperparam } from './hyperparams.ts';
import { metricNames } from './plan-charts.ts';
import { linearMap, valueTicks, type Tick } from './scale.ts';
import type { Range } from './zoom.ts';

/** Values that span this ratio were most likely drawn on a log scale. */
const LOG_RATIO = 50;
const FALLS = /loss|error|perplexity|(^|[\W_])(mae|r?mse)($|[\W_])/i;
const RISES = /accuracy|precision|recall|reward|(^|[\W_])(acc|auc|auroc|f1|r2|m?iou|bleu)($|[\W_])/i;

/** What a run is judged by. A `score` is the one that its sweep ranked it by. */
export interface Result {
  metric: string;
  summary: 'score' | 'lowest' | 'highest' | 'latest';
}

/** The sweep's metric, or else the one that most runs name as their best. */
export function defaultMetric({ runs, ranking }: PageData): string | undefined {
  const judged = runs.flatMap(({ best }) => (best ? [best.metric] : []));
  const commonest = greatest(judged, (name) => judged.filter((other) => other === name).length);
  return ranking?.metric ?? commonest ?? metricNames(runs)[0];
}

/** Which of a metric's values is the good one: as the sweep or the runs judged it, or else by its name. */
export function usualResult({ runs, ranking }: PageData, metric: string): Result {
  if (metric === ranking?.metric) return { metric, summary: 'score' };
  const agreeing = (summary: Result['summary']): number =>
    runs.filter((run) => run.best?.metric === metric && run.best.value === resultOf(run, { metric, summary })).length;
  const lead = agreeing('lowest') - agreeing('highest') || Number(FALLS.test(metric)) - Number(RISES.test(metric));
  return { metric, summary: lead < 0 ? 'highest' : lead > 0 ? 'lowest' : 'latest' };
}

/** NaN if the run has none. */
export function resultOf({ curves, trial }: PageRun, { metric, summary }: Result): number {
  if (summary === 'score') return trial?.score ?? NaN;
  const curve = curves.find(({ name }) => name === metric);
  return Number(summary === 'latest' ? curve?.lastValue : curve?.[summary]?.value);
}

/** The names of the runs that get a ring: the sweep's winner, or the best of those given, if the direction is known. */
export function findBest(data: PageData, finished: readonly PageRun[], result: Result): string[] {
  if (result.summary === 'score') return data.ranking?.winner?.runs ?? [];
  const usual = usualResult(data, result.metric).summary;
  const sign = { score: data.ranking?.mode === 'min' ? -1 : 1, lowest: -1, highest: 1, latest: NaN }[
    usual === 'latest' ? result.summary : usual
  ];
  const best = greatest(finished, (run) => sign * resultOf(run, result));
  return best ? [best.name] : [];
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
