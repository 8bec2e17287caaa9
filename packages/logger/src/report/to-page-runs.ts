import { relative, resolve } from 'node:path';
import { encode as encodePng } from 'fast-png';
import { mostConfused, rowShares, type ConfusionMatrixRecord } from '../core/confusion-matrix.ts';
import { toColumns, type Bucket } from './bucket.ts';
import { MAX_BUCKETS, type Curve } from './curve.ts';
import { findDivergence } from './divergence.ts';
import type { PageBest, PageCurve, PageMatrix, PageRun, Ruler } from './page-data.ts';
import type { ReportRun } from './report-run.ts';
import { CHUNK_LENGTH } from './value-log.ts';

/** Over all curves. It keeps a page of many runs small, and quick to draw. */
const POINTS_IN_A_PAGE = 80_000;
/** Over all curves, for zooming in. They take about 70 MB. Past that, the longest curves keep only their latest. */
const VALUES_IN_A_PAGE = 10_000_000;
const FEWEST_BUCKETS = 16;
const MAX_TABLE_CLASSES = 40;
/** What is judged in a run that names no best result. */
const USUAL_LOSSES = ['val/loss', 'val_loss', 'train/epoch_loss'];

/** The most that one curve may have. */
interface Limits {
  buckets: number;
  chunks: number;
}

/** The runs as a page in `pageDir` holds them. */
export function toPageRuns(runs: readonly ReportRun[], pageDir: string): PageRun[] {
  const curves = runs.flatMap((run) => [...run.curves.values()]);
  const total = (count: (curve: Curve) => number, limit: number): number =>
    curves.reduce((sum, curve) => sum + Math.min(count(curve), limit), 0);
  let buckets = MAX_BUCKETS;
  while (buckets > FEWEST_BUCKETS && total(({ length }) => length, buckets) > POINTS_IN_A_PAGE) buckets /= 2;
  let chunks = Math.floor(VALUES_IN_A_PAGE / CHUNK_LENGTH);
  while (total(({ values }) => values.length, chunks * CHUNK_LENGTH) > VALUES_IN_A_PAGE)
    chunks = Math.floor(chunks * 0.9);
  return runs.map((run) => toPageRun(run, pageDir, { buckets, chunks }));
}

function toPageRun(run: ReportRun, pageDir: string, limits: Limits): PageRun {
  const { name, serial, details, progress } = run;
  const curves = [...run.curves].map(([metric, curve]) => toPageCurve(metric, curve, limits));
  const { steps = [], seconds = [] } = progress?.timeline ?? {};
  return {
    name,
    serial,
    progress: progress
      ? {
          status: progress.status,
          reason: progress.ending.reason,
          endStep: progress.ending.step,
          weights: progress.ending.weights,
          heardAt: progress.heardAt,
          nextWithinMs: progress.nextWithinMs,
        }
      : null,
    lastStep: curves.length > 0 ? Math.max(...curves.map(({ lastStep }) => lastStep)) : null,
    best: findBest(run, pageDir),
    trial: null,
    divergence: findDivergence(run.curves),
    speed: progress?.speed ?? null,
    epochs: epochRuler(run.curves.get('epoch')),
    seconds: steps.length > 1 ? { steps, places: seconds } : null,
    hyperparams: [...details.hyperparams],
    curves,
    matrices: [...details.matrices.values()].map(toPageMatrixOnce),
    tables: [...details.tables],
  };
}

function toPageCurve(name: string, curve: Curve, limits: Limits): PageCurve {
  const columns = toColumns(curve.buckets(limits.buckets));
  const { step, value } = curve.last!;
  const chunks = columns.spans ? curve.values.toPage(limits.chunks, Number.isFinite(value) ? curve.last : null) : [];
  const { first: _first, ...summary } = curve.summary();
  return { name, ...columns, chunks, lastStep: step, lastValue: String(value), ...summary };
}

function findBest({ dir, curves, progress }: ReportRun, pageDir: string): PageBest | null {
  if (progress?.best) {
    const { checkpoint } = progress.best;
    return { ...progress.best, checkpoint: checkpoint && relative(pageDir, resolve(dir, checkpoint)) };
  }
  const metric = USUAL_LOSSES.find((name) => curves.has(name));
  const lowest = metric && curves.get(metric)!.summary().lowest;
  if (!lowest) return null;
  // An epoch's number is logged at its end, or at each of its steps.
  const epoch = curves
    .get('epoch')
    ?.buckets()
    .find(({ lastStep }) => lastStep >= lowest.step);
  return { metric, ...lowest, epoch: epoch && epochAt(epoch, lowest.step) };
}

function epochAt({ min, max, firstStep, lastStep }: Bucket, step: number): number {
  if (min === max || step <= firstStep) return min;
  return min + Math.ceil(((max - min) * (step - firstStep)) / (lastStep - firstStep));
}

/** From the metric `epoch`. A run begins at step 0 and epoch 0, unless it says otherwise. */
function epochRuler(curve: Curve | undefined): Ruler | null {
  const ruler: Ruler = { steps: [], places: [] };
  for (const { step, mean } of curve?.buckets() ?? []) {
    if (mean <= (ruler.places.at(-1) ?? -Infinity) || step <= (ruler.steps.at(-1) ?? -1)) continue;
    ruler.steps.push(step);
    ruler.places.push(mean);
  }
  if (ruler.steps[0]! > 0 && ruler.places[0]! > 0) for (const list of [ruler.steps, ruler.places]) list.unshift(0);
  return ruler.steps.length > 1 ? ruler : null;
}

/** A matrix of thousands of classes takes too long to draw at each write of a live page. */
const pageMatrices = new WeakMap<ConfusionMatrixRecord, PageMatrix>();

function toPageMatrixOnce(matrix: ConfusionMatrixRecord): PageMatrix {
  if (!pageMatrices.has(matrix)) pageMatrices.set(matrix, toPageMatrix(matrix));
  return pageMatrices.get(matrix)!;
}

function toPageMatrix(matrix: ConfusionMatrixRecord): PageMatrix {
  const { name, step, labels, counts } = matrix;
  const pairs = mostConfused(matrix);
  const size = labels.length;
  if (size <= MAX_TABLE_CLASSES) return { name, step, labels, pairs, cells: counts };
  const data = new Uint8Array(size * size);
  rowShares(counts).forEach((shares, row) =>
    data.set(
      shares.map((share) => 255 - 255 * Math.sqrt(share)),
      row * size,
    ),
  );
  const png = Buffer.from(encodePng({ width: size, height: size, channels: 1, data })).toString('base64');
  return { name, step, labels, pairs, cells: `data:image/png;base64,${png}` };
}
