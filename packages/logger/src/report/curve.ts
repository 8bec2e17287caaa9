const MAX_BUCKETS = 1024;

/** Consecutive values, summed up. */
export interface Bucket {
  count: number;
  step: number;
  mean: number;
  min: number;
  max: number;
}

export interface CurveState {
  /** Five numbers a bucket. */
  buckets: Float64Array;
  bucketSize: number;
  last: { step: number; value: number } | null;
  nonFinite: { count: number; firstStep: number };
}

/** One metric's history in bounded memory: when the buckets run out, neighbours merge. Extremes are never lost. */
export class Curve {
  /** Held apart from the buckets, because a second value at the same step replaces it. */
  last: { step: number; value: number } | null = null;
  #buckets: Bucket[] = [];
  #bucketSize = 1;
  #nonFinite = { count: 0, firstStep: 0 };

  static fromStateDict({ buckets, bucketSize, last, nonFinite }: CurveState): Curve {
    const curve = new Curve();
    for (let i = 0; i < buckets.length; i += 5) {
      const [count = 0, step = 0, mean = 0, min = 0, max = 0] = buckets.slice(i, i + 5);
      curve.#buckets.push({ count, step, mean, min, max });
    }
    curve.#bucketSize = bucketSize;
    curve.last = last && { ...last };
    curve.#nonFinite = { ...nonFinite };
    return curve;
  }

  add(step: number, value: number): void {
    if (this.last && this.last.step !== step) this.#store(this.last.step, this.last.value);
    this.last = { step, value };
  }

  /** The finite values in the order of their steps, with the latest as a bucket of its own. */
  buckets(): Bucket[] {
    const { step = 0, value = NaN } = this.last ?? {};
    const latest = Number.isFinite(value) ? [single(step, value)] : [];
    return [...this.#buckets, ...latest].sort((a, b) => a.step - b.step);
  }

  nonFinite(): { count: number; firstStep: number } {
    const { count, firstStep } = this.#nonFinite;
    if (!this.last || Number.isFinite(this.last.value)) return { count, firstStep };
    return { count: count + 1, firstStep: count > 0 ? firstStep : this.last.step };
  }

  stateDict(): CurveState {
    const buckets = new Float64Array(this.#buckets.length * 5);
    this.#buckets.forEach(({ count, step, mean, min, max }, i) => buckets.set([count, step, mean, min, max], i * 5));
    return {
      buckets,
      bucketSize: this.#bucketSize,
      last: this.last && { ...this.last },
      nonFinite: { ...this.#nonFinite },
    };
  }

  #store(step: number, value: number): void {
    if (!Number.isFinite(value)) {
      if (this.#nonFinite.count++ === 0) this.#nonFinite.firstStep = step;
      return;
    }
    const open = this.#buckets.at(-1);
    if (open && open.count < this.#bucketSize) return void merge(open, single(step, value));
    if (this.#buckets.length === MAX_BUCKETS) {
      this.#buckets = this.#buckets.flatMap((bucket, i, all) => (i % 2 ? [] : [merge(bucket, all[i + 1]!)]));
      this.#bucketSize *= 2;
    }
    this.#buckets.push(single(step, value));
  }
}

function single(step: number, value: number): Bucket {
  return { count: 1, step, mean: value, min: value, max: value };
}

function merge(into: Bucket, other: Bucket): Bucket {
  into.count += other.count;
  const weight = other.count / into.count;
  into.step += (other.step - into.step) * weight;
  into.mean = into.mean * (1 - weight) + other.mean * weight;
  into.min = Math.min(into.min, other.min);
  into.max = Math.max(into.max, other.max);
  return into;
}
