import type { Curve } from './curve.ts';
import type { ReportRun } from './report-run.ts';

const COLORS = ['#2563eb', '#ea580c', '#16a34a', '#9333ea', '#dc2626', '#0891b2', '#a16207', '#db2777', '#475569'];
const PALE_TRAIN_COLOR = '#93b8f8';
const STAGES = ['train', 'val', 'test'];
const STAGED_NAME = /^(train|val|test)\/(epoch_)?(.+)$/s;

/** What the page's script draws. `min` and `max` are there when a point stands for several values. */
interface Line {
  label: string;
  color: string;
  steps: number[];
  values: number[];
  min?: number[];
  max?: number[];
  /** Text, because JSON has no NaN. */
  latest: string;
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
      const { title, label, color } =
        runs.length > 1 ? { title: metric, label: run.name, color: colorOf(runIndex) } : placeByStage(metric, run);
      const chart = charts.get(title) ?? { title, lines: [], notes: [] };
      charts.set(title, chart);
      chart.lines.push(toLine(label, color, curve));
      const { count, firstStep } = curve.nonFinite();
      if (count > 0) chart.notes.push(`${label}: ${count} NaN or infinite, the first at step ${firstStep}`);
    }
  });
  // The epoch, and a metric that was logged once, are better read among the latest values.
  return [...charts.values()]
    .filter(({ title }) => title !== 'epoch')
    .filter(({ lines, notes }) => notes.length > 0 || lines.some(({ steps }) => steps.length > 1))
    .sort((a, b) => displayRank(a.title) - displayRank(b.title));
}

/** A loss that falls by orders of magnitude would lie flat on the axis for most of the run. */
export function startsInLogScale({ title, lines }: Chart): boolean {
  const values = lines.flatMap((line) => line.values);
  const lowest = values.reduce((a, b) => Math.min(a, b), Infinity);
  return title.includes('loss') && lowest > 0 && values.some((value) => value > 100 * lowest);
}

/** Losses come first, the rate and the epoch last. */
export function displayRank(name: string): number {
  if (name.includes('loss')) return 0;
  if (name === 'epoch') return 3;
  return /^lr($|\W)/.test(name) ? 2 : 1;
}

/** `train/epoch_loss` joins the chart of `loss`, where the noisy `train/loss` then turns pale behind it. */
function placeByStage(metric: string, { curves }: ReportRun): { title: string; label: string; color: string } {
  const [, stage, byEpoch, title] = STAGED_NAME.exec(metric) ?? [];
  if (!stage || !title) return { title: metric, label: metric, color: COLORS.at(-1)! };
  if (byEpoch && stage !== 'train')
    return { title: byEpoch + title, label: stage, color: colorOf(STAGES.indexOf(stage)) };
  const isPale = stage === 'train' && !byEpoch && curves.has(`train/epoch_${title}`);
  const color = isPale ? PALE_TRAIN_COLOR : colorOf(STAGES.indexOf(stage));
  return { title, label: byEpoch ? 'epoch mean' : stage, color };
}

function toLine(label: string, color: string, curve: Curve): Line {
  const buckets = curve.buckets();
  const column = (field: 'mean' | 'min' | 'max'): number[] => buckets.map((bucket) => shorten(bucket[field]));
  const band = buckets.some(({ count }) => count > 1) ? { min: column('min'), max: column('max') } : {};
  const steps = buckets.map(({ step }) => Math.round(step));
  return { label, color, steps, values: column('mean'), ...band, latest: String(curve.last?.value) };
}

/** Rounds to some digits, but whole numbers such as counts stay exact. */
export function shorten(value: number, digits = 6): number {
  return Number.isSafeInteger(value) ? value : Number(value.toPrecision(digits));
}
