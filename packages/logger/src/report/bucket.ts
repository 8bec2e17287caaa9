import type { PageCurve } from './page-data.ts';

/** Consecutive values of a metric, summed up. */
export interface Bucket {
  count: number;
  /** The mean of their steps. */
  step: number;
  mean: number;
  min: number;
  max: number;
  firstStep: number;
  lastStep: number;
}

export function single(step: number, value: number): Bucket {
  return { count: 1, step, mean: value, min: value, max: value, firstStep: step, lastStep: step };
}

export function merge(a: Bucket, b: Bucket): Bucket {
  const count = a.count + b.count;
  const weight = b.count / count;
  const [min, max] = [Math.min(a.min, b.min), Math.max(a.max, b.max)];
  return {
    count,
    step: a.step + (b.step - a.step) * weight,
    // Held inside its values, or rounding would make a constant wobble.
    mean: Math.min(max, Math.max(min, a.mean * (1 - weight) + b.mean * weight)),
    min,
    max,
    firstStep: Math.min(a.firstStep, b.firstStep),
    lastStep: Math.max(a.lastStep, b.lastStep),
  };
}

/** The fields of buckets as the columns of a page's curve. */
export function toColumns(buckets: readonly Bucket[]): Pick<PageCurve, 'steps' | 'values' | 'spans'> {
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
  return { steps: column('step').map(Math.round), values: column('mean'), spans };
}

export function mergePairs(buckets: readonly Bucket[]): Bucket[] {
  return buckets.flatMap((bucket, i) => (i % 2 ? [] : [buckets[i + 1] ? merge(bucket, buckets[i + 1]!) : bucket]));
}
