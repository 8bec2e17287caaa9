import { merge, mergePairs, single, type Bucket } from './bucket.ts';
import type { Point } from './page-data.ts';
import { ValueLog, type ValueLogState } from './value-log.ts';

export const MAX_BUCKETS = 1024;

/** What is known of all values, however they were merged. */
export interface CurveSummary {
  nonFinite: { count: number; firstStep: number };
  /** How many values a log scale cannot show. */
  nonPositive: number;
  first: Point | null;
  lowest: Point | null;
  highest: Point | null;
}

export interface CurveState extends Partial<CurveSummary> {
  /** The count, step, mean, min and max of each bucket. */
  buckets: Float64Array;
  /** The first and last step of each. The first release kept neither these nor more of the summary than `nonFinite`. */
  spans?: Float64Array;
  bucketSize: number;
  last: Point | null;
  /** States of earlier releases have only the buckets. */
  values?: ValueLogState;
}

/** One metric's values, with an overview in buckets. When those run out, neighbours merge and keep their extremes. */
export class Curve {
  /** Held apart from the buckets, because a second value at the same step replaces it. */
  last: Point | null = null;
  values = new ValueLog();
  #buckets: Bucket[] = [];
  #bucketSize = 1;
  #summary: CurveSummary = {
    nonFinite: { count: 0, firstStep: 0 },
    nonPositive: 0,
    first: null,
    lowest: null,
    highest: null,
  };

  static fromStateDict({ buckets, spans, bucketSize, last, values, ...summary }: CurveState): Curve {
    const curve = new Curve();
    for (let i = 0; i < buckets.length / 5; i++) {
      const [count = 0, step = 0, mean = 0, min = 0, max = 0] = buckets.slice(5 * i, 5 * i + 5);
      const [firstStep = 0, lastStep = 0] = spans?.slice(2 * i, 2 * i + 2) ?? evenSpan(buckets, i);
      curve.#buckets.push({ count, step, mean, min, max, firstStep, lastStep });
      if (!spans) for (const value of new Set([min, max])) summarize(curve.#summary, Math.round(step), value);
    }
    curve.values = new ValueLog(values);
    // An earlier release's state does not name its first value, and a later one must not pass for it.
    if (curve.#buckets[0]) curve.#summary.first = { step: curve.#buckets[0].firstStep, value: curve.#buckets[0].mean };
    curve.#bucketSize = bucketSize;
    curve.last = last && { ...last };
    Object.assign(curve.#summary, structuredClone(summary));
    return curve;
  }

  add(step: number, value: number): void {
    if (this.last && this.last.step !== step) this.#store(this.last.step, this.last.value);
    this.last = { step, value };
  }

  /** The finite values in the order of their steps: at most `limit` buckets, and the latest as one of its own. */
  buckets(limit = MAX_BUCKETS): Bucket[] {
    let buckets = this.#buckets;
    while (buckets.length > limit) buckets = mergePairs(buckets);
    const { step = 0, value = NaN } = this.last ?? {};
    const latest = Number.isFinite(value) ? [single(step, value)] : [];
    return [...buckets, ...latest].sort((a, b) => a.step - b.step);
  }

  get length(): number {
    return this.#buckets.length + 1;
  }

  summary(): CurveSummary {
    const summary = structuredClone(this.#summary);
    if (this.last) summarize(summary, this.last.step, this.last.value);
    return summary;
  }

  stateDict(): CurveState {
    return {
      buckets: new Float64Array(
        this.#buckets.flatMap(({ count, step, mean, min, max }) => [count, step, mean, min, max]),
      ),
      spans: new Float64Array(this.#buckets.flatMap(({ firstStep, lastStep }) => [firstStep, lastStep])),
      bucketSize: this.#bucketSize,
      last: this.last && { ...this.last },
      values: this.values.stateDict(),
      ...structuredClone(this.#summary),
    };
  }

  #store(step: number, value: number): void {
    summarize(this.#summary, step, value);
    if (!Number.isFinite(value)) return;
    this.values.add(step, value);
    const open = this.#buckets.at(-1);
    if (open && open.count < this.#bucketSize) {
      this.#buckets[this.#buckets.length - 1] = merge(open, single(step, value));
      return;
    }
    if (this.#buckets.length === MAX_BUCKETS) {
      this.#buckets = mergePairs(this.#buckets);
      this.#bucketSize *= 2;
    }
    this.#buckets.push(single(step, value));
  }
}

function summarize(summary: CurveSummary, step: number, value: number): void {
  if (!Number.isFinite(value)) {
    if (summary.nonFinite.count++ === 0) summary.nonFinite.firstStep = step;
    return;
  }
  summary.first ??= { step, value };
  if (value <= 0) summary.nonPositive++;
  if (value < (summary.lowest?.value ?? Infinity)) summary.lowest = { step, value };
  if (value > (summary.highest?.value ?? -Infinity)) summary.highest = { step, value };
}

/** A stored bucket's first and last step, if it and its neighbour were logged at even intervals. */
function evenSpan(buckets: Float64Array, index: number): number[] {
  const [count = 1, step = 0] = buckets.slice(5 * index);
  const [otherCount = 1, otherStep = step] = buckets.slice(5 * (index > 0 ? index - 1 : 1));
  const reach = (Math.abs(step - otherStep) / (count + otherCount)) * (count - 1);
  return [Math.max(0, Math.round(step - reach)), Math.round(step + reach)];
}
