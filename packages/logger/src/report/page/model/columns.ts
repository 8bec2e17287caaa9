import type { PageRun } from '../../page-data.ts';
import { formatCount, formatDuration, formatRate, formatValue } from './format.ts';
import { compareValues, hyperparamColumns, type Hyperparam } from './hyperparams.ts';
import { metricNames } from './plan-charts.ts';
import { statusOf } from './status.ts';

/** A column of the table of runs. */
export interface Column {
  id: string;
  title: string;
  kind: 'fact' | 'hyperparam' | 'metric';
  /** One for each run, to sort by. */
  values: (Hyperparam | undefined)[];
  text(row: number): string;
}

export function planColumns(runs: readonly PageRun[]): Column[] {
  function column<Value extends Hyperparam>(
    kind: Column['kind'],
    title: string,
    values: (Value | undefined)[],
    format: (value: Value, row: number) => string = String,
  ): Column {
    const text = (row: number): string => (values[row] === undefined ? '' : format(values[row], row));
    return { id: `${kind} ${title}`, title, kind, values, text };
  }
  const of = <Value>(read: (run: PageRun) => Value): Value[] => runs.map(read);
  const judged = [...new Set(runs.flatMap(({ best }) => (best ? [best.metric] : [])))];
  const bestOf = (metric: string): (number | undefined)[] =>
    of(({ best }) => (best?.metric === metric ? best.value : undefined));
  const latest = of(({ curves }) => new Map(curves.map(({ name, lastValue }) => [name, Number(lastValue)])));
  const varied = hyperparamColumns(runs).filter(({ differs }) => differs);
  const rounded = (value: number): string => formatValue(value);

  return [
    column(
      'fact',
      'Score',
      of(({ trial }) => trial?.score ?? undefined),
      rounded,
    ),
    ...judged.map((metric) => column('fact', `Best ${metric}`, bestOf(metric), rounded)),
    column(
      'fact',
      'Best epoch',
      of(({ best }) => best?.epoch),
    ),
    ...varied.map(({ name, values }) => column('hyperparam', name, values, settingFormat(values))),
    ...metricNames(runs).map((name) => {
      const title = varied.some((hyperparam) => hyperparam.name === name) ? `latest ${name}` : name;
      return {
        ...column(
          'metric',
          name,
          latest.map((values) => values.get(name)),
          rounded,
        ),
        title,
      };
    }),
    column(
      'fact',
      'Step',
      of(({ lastStep }) => lastStep ?? undefined),
      formatCount,
    ),
    column(
      'fact',
      'Time',
      of(({ seconds }) => seconds?.places.at(-1)),
      formatDuration,
    ),
    column(
      'fact',
      'Samples a second',
      of(({ speed }) => speed?.samples),
      formatRate,
    ),
    column(
      'fact',
      'Tokens a second',
      of(({ speed }) => speed?.tokens),
      formatRate,
    ),
    column(
      'fact',
      'Checkpoint',
      of(({ trial }) => trial?.checkpoint),
    ),
    column(
      'fact',
      'Best checkpoint',
      of(({ best }) => best?.checkpoint),
    ),
  ].filter(({ values }) => values.some((value) => value !== undefined));
}

/** Drawn numbers have 17 digits. They are rounded, unless two would then look the same. */
function settingFormat(values: Column['values']): (value: Hyperparam) => string {
  const round = (value: Hyperparam | undefined): string =>
    typeof value === 'number' ? formatValue(value) : String(value);
  return new Set(values.map(round)).size === new Set(values).size ? round : String;
}

/** The runs in the order of a column, or of the headings `run` and `status`. */
export function sortRuns(
  runs: readonly PageRun[],
  order: { id: string; isDescending: boolean } | null,
  now: number,
): PageRun[] {
  if (!order) return [...runs];
  const values =
    order.id === 'run' || order.id === 'status'
      ? runs.map((run) => (order.id === 'run' ? run.name : statusOf(run, now).word))
      : planColumns(runs).find(({ id }) => id === order.id)?.values;
  return values ? sortRows(values, order.isDescending).map((row) => runs[row]!) : [...runs];
}

/** The order of the rows. Empty cells and NaN come last in both directions. */
function sortRows(values: Column['values'], isDescending: boolean): number[] {
  const isMissing = (row: number): boolean => values[row] === undefined || Number.isNaN(values[row]);
  const rows = [...values.keys()];
  const sign = isDescending ? -1 : 1;
  const present = rows.filter((row) => !isMissing(row)).sort((a, b) => sign * compareValues(values[a]!, values[b]!));
  return [...present, ...rows.filter(isMissing)];
}
