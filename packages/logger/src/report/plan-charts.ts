import type { Curve } from './curve.ts';
import type { ReportRun } from './report-run.ts';

const COLORS = ['#2563eb', '#ea580c', '#16a34a', '#9333ea', '#dc2626', '#0891b2', '#a16207', '#db2777', '#475569'];
const STAGES = ['train', 'val', 'test'];

/** What the page's script draws. `min` and `max` are there when a point stands for several values. */
export interface Line {
  label: string;
  color: string;
  steps: number[];
  values: number[];
  min?: number[];
  max?: number[];
}

export interface Chart {
  title: string;
  lines: Line[];
  notes: string[];
}

export function colorOf(index: number): string {
  return COLORS[index % COLORS.length]!;
}

/** One run gets a chart for each quantity, with its stages together. Several get one for each metric. */
export function planCharts(runs: readonly ReportRun[]): Chart[] {
  const charts = new Map<string, Chart>();
  runs.forEach((run, runIndex) => {
    for (const [metric, curve] of run.curves) {
      const stage = STAGES.indexOf(metric.split('/')[0]!);
      const title = runs.length === 1 && stage >= 0 ? metric.slice(metric.indexOf('/') + 1) : metric;
      const label = runs.length === 1 ? metric : run.name;
      const color = colorOf(runs.length > 1 ? runIndex : stage >= 0 ? stage : COLORS.length - 1);
      const chart = charts.get(title) ?? { title, lines: [], notes: [] };
      charts.set(title, chart);
      chart.lines.push(toLine(label, color, curve));
      const { count, firstStep } = curve.nonFinite();
      if (count > 0) chart.notes.push(`${label}: ${count} NaN or infinite, the first at step ${firstStep}`);
    }
  });
  // A metric that was logged once is better read in the table.
  return [...charts.values()]
    .filter(({ lines, notes }) => notes.length > 0 || lines.some(({ steps }) => steps.length > 1))
    .sort((a, b) => displayRank(a.title) - displayRank(b.title));
}

/** Losses come first, the rate and the epoch last. */
export function displayRank(name: string): number {
  if (name.includes('loss')) return 0;
  if (name === 'epoch') return 3;
  return /^lr($|\W)/.test(name) ? 2 : 1;
}

function toLine(label: string, color: string, curve: Curve): Line {
  const buckets = curve.buckets();
  const column = (field: 'mean' | 'min' | 'max'): number[] => buckets.map((bucket) => shorten(bucket[field]));
  const band = buckets.some(({ count }) => count > 1) ? { min: column('min'), max: column('max') } : {};
  return { label, color, steps: buckets.map(({ step }) => Math.round(step)), values: column('mean'), ...band };
}

/** Six digits, but whole numbers such as counts stay exact. */
export function shorten(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(6));
}
