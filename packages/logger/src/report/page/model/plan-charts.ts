import type { PageCurve, PageRun } from '../../page-data.ts';
import { runColor } from './colors.ts';

const STAGES = ['train', 'val', 'test'];
const STAGED_NAME = /^(train|val|test)\/(epoch_)?(.+)$/s;

export interface Line {
  /** What hides or highlights it: its metric's name, or in a comparison its run's. */
  key: string;
  label: string;
  color: string;
  run: PageRun;
  curve: PageCurve;
}

export interface Chart {
  title: string;
  lines: Line[];
  isComparison: boolean;
}

/** One run gets a chart for each quantity, with its stages together. Several get one for each metric. */
export function planCharts(runs: readonly PageRun[]): Chart[] {
  const isComparison = runs.length > 1;
  const charts = new Map<string, Chart>();
  for (const run of runs) {
    const names = new Set(run.curves.map(({ name }) => name));
    for (const curve of run.curves) {
      const { title, ...look } = isComparison
        ? { title: curve.name, label: run.name, color: runColor(run.serial) }
        : placeByStage(curve.name, names);
      if (!charts.has(title)) charts.set(title, { title, lines: [], isComparison });
      charts.get(title)!.lines.push({ key: isComparison ? run.name : curve.name, ...look, run, curve });
    }
  }
  // The epoch, and a metric that was logged once, are better read among the latest values.
  return [...charts.values()]
    .filter(({ title }) => title !== 'epoch')
    .filter(({ lines }) => lines.some(({ curve }) => curve.steps.length > 1 || curve.nonFinite.count > 0))
    .sort((a, b) => displayRank(a.title) - displayRank(b.title));
}

/** The lines of a comparison that rise so far above the others' that on one scale those would lie flat. */
export function findRunaways<Kind extends Line>(lines: readonly Kind[]): Kind[] {
  const heightOf = ({ curve }: Line): number => curve.highest?.value ?? 0;
  const sound = lines.filter(({ run, curve }) => !run.divergence && curve.highest).map(heightOf);
  // The lower median, so that of two runs the lower sets the scale.
  const usual = sound.sort((a, b) => a - b)[(sound.length - 1) >> 1] ?? 0;
  if (usual <= 0 || lines.every(({ run }) => run === lines[0]!.run)) return [];
  const limitOf = ({ run, curve }: Line): number => (run.divergence ? 4 : curve.name.includes('loss') ? 100 : Infinity);
  return lines.filter((line) => heightOf(line) > limitOf(line) * usual);
}

/** A loss that falls by orders of magnitude would lie flat on the axis for most of the run. */
export function suitsLogScale({ title, lines: all }: Chart): boolean {
  const runaways = findRunaways(all);
  const lines = all.filter((line) => !runaways.includes(line));
  const lowest = Math.min(...lines.map(({ curve }) => curve.lowest?.value ?? Infinity));
  return title.includes('loss') && lowest > 0 && lines.some(({ curve }) => curve.values.some((v) => v > 100 * lowest));
}

/** Every metric of the runs, in the order of the page. */
export function metricNames(runs: readonly PageRun[]): string[] {
  const names = new Set(runs.flatMap(({ curves }) => curves.map(({ name }) => name)));
  return [...names].sort((a, b) => displayRank(a) - displayRank(b));
}

/** Losses come first, the rate and the epoch last. */
function displayRank(name: string): number {
  if (name.includes('loss')) return 0;
  if (name === 'epoch') return 3;
  return /^lr($|\W)/.test(name) ? 2 : 1;
}

/** `train/epoch_loss` joins the chart of `loss`, where the noisy `train/loss` then turns pale behind it. */
function placeByStage(metric: string, names: ReadonlySet<string>): { title: string; label: string; color: string } {
  const [, stage, byEpoch, title] = STAGED_NAME.exec(metric) ?? [];
  if (!stage || !title) return { title: metric, label: metric, color: 'var(--line-plain)' };
  const color = runColor(STAGES.indexOf(stage));
  if (byEpoch && stage !== 'train') return { title: byEpoch + title, label: stage, color };
  const isPale = stage === 'train' && !byEpoch && names.has(`train/epoch_${title}`);
  return { title, label: byEpoch ? 'epoch mean' : stage, color: isPale ? 'var(--line-pale)' : color };
}
