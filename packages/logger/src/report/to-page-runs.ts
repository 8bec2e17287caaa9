import { relative, resolve } from 'node:path';
import { encode as encodePng } from 'fast-png';
import { rowShares, type ConfusionMatrixRecord } from '../core/confusion-matrix.ts';
import type { Bucket } from './bucket.ts';
import { MAX_BUCKETS, type Curve } from './curve.ts';
import type { PageBest, PageCurve, PageMatrix, PageRun, Ruler } from './page-data.ts';
import type { ReportRun } from './report-run.ts';

/** Over all curves. It keeps a page of many runs small, and quick to draw. */
const POINTS_IN_A_PAGE = 80_000;
const FEWEST_BUCKETS = 16;
const MAX_TABLE_CLASSES = 40;
/** What is judged in a run that names no best result. */
const USUAL_LOSSES = ['val/loss', 'val_loss', 'train/epoch_loss'];

/** The runs as a page in `pageDir` holds them. */
export function toPageRuns(runs: readonly ReportRun[], pageDir: string): PageRun[] {
  const lengths = runs.flatMap(({ curves }) => [...curves.values()].map(({ length }) => length));
  const points = (limit: number): number => lengths.reduce((sum, length) => sum + Math.min(length, limit), 0);
  let limit = MAX_BUCKETS;
  while (limit > FEWEST_BUCKETS && points(limit) > POINTS_IN_A_PAGE) limit /= 2;
  return runs.map((run) => toPageRun(run, pageDir, limit));
}

function toPageRun(run: ReportRun, pageDir: string, limit: number): PageRun {
  const { name, details, progress } = run;
  const curves = [...run.curves].map(([metric, curve]) => toPageCurve(metric, curve, limit));
  const { steps = [], seconds = [] } = progress?.timeline ?? {};
  return {
    name,
    progress: progress
      ? {
          status: progress.status,
          reason: progress.ending.reason,
          endStep: progress.ending.step,
          heardAt: progress.heardAt,
          nextWithinMs: progress.nextWithinMs,
        }
      : null,
    lastStep: curves.length > 0 ? Math.max(...curves.map(({ lastStep }) => lastStep)) : null,
    best: findBest(run, pageDir),
    epochs: epochRuler(run.curves.get('epoch')),
    seconds: steps.length > 1 ? { steps, places: seconds } : null,
    hyperparams: [...details.hyperparams],
    curves,
    matrices: [...details.matrices.values()].map(toPageMatrix),
  };
}

function toPageCurve(name: string, curve: Curve, limit: number): PageCurve {
  const buckets = curve.buckets(limit);
  const column = (field: keyof Bucket): number[] => buckets.map((bucket) => bucket[field]);
  const spans = buckets.some(({ count }) => count > 1)
    ? {
        counts: column('count'),
        firstSteps: column('firstStep'),
        lastSteps: column('lastStep'),
        mins: column('min'),
        maxes: column('max'),
      }
    : null;
  const { step, value } = curve.last!;
  const steps = column('step').map(Math.round);
  return { name, steps, values: column('mean'), spans, lastStep: step, lastValue: String(value), ...curve.summary() };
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

function toPageMatrix({ name, step, labels, counts }: ConfusionMatrixRecord): PageMatrix {
  const size = labels.length;
  if (size <= MAX_TABLE_CLASSES) return { name, step, labels, cells: counts };
  const data = new Uint8Array(size * size);
  rowShares(counts).forEach((shares, row) =>
    data.set(
      shares.map((share) => 255 - 255 * Math.sqrt(share)),
      row * size,
    ),
  );
  const png = Buffer.from(encodePng({ width: size, height: size, channels: 1, data })).toString('base64');
  return { name, step, labels, cells: `data:image/png;base64,${png}` };
}
