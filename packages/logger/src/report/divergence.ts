import { merge } from './bucket.ts';
import type { Curve } from './curve.ts';
import type { PageRun } from './page-data.ts';

const TRAINING_LOSSES = ['train/loss', 'train_loss', 'loss', 'train/epoch_loss'];
/** One batch's loss is noisy, so a run's beginning and end are this share of it. */
const END_SHARE = 0.1;

/** Tells of a run whose training loss ended far above its first value, or exploded and never came back below it. */
export function findDivergence(curves: ReadonlyMap<string, Curve>): PageRun['divergence'] {
  const metric = TRAINING_LOSSES.find((name) => curves.has(name));
  if (!metric) return null;
  const curve = curves.get(metric)!;
  const summary = curve.summary();
  if (!summary.first) return null;
  const [first, highest] = [summary.first.value, summary.highest!.value];
  if (!Number.isFinite(curve.last!.value)) return { metric, first, highest, last: null };

  const buckets = curve.buckets();
  const count = Math.ceil(END_SHARE * buckets.length);
  const [early, last] = [buckets.slice(0, count).reduce(merge).mean, buckets.slice(-count).reduce(merge).mean];
  const hasRisen = last > 10 * first || (last > 2 * first && last > 0.9 * early);
  const hasExploded = highest > 30 * Math.max(first, last) && last > 0.9 * first;
  return first > 0 && (hasRisen || hasExploded) ? { metric, first, highest, last } : null;
}
