import { BaseAccumulator } from '../core/base-accumulator.ts';
import type { Metric } from '../core/metric.ts';
import { anIntegerFrom } from '../inputs/check-options.ts';
import type { MetricInput } from '../inputs/to-array.ts';
import { IGNORED, predictClasses, readClassBatch, UNDECIDED, type ClassBatch } from './class-batch.ts';
import { readClassOptions, type ClassMetricOptions } from './class-options.ts';

interface Hits {
  hits: number;
  count: number;
}

abstract class HitRate extends BaseAccumulator<Hits, number> implements Metric {
  protected readonly options: ClassMetricOptions;

  protected constructor(name: string, options: ClassMetricOptions & { k?: number }) {
    super(name, options, { hits: 0, count: 0 });
    this.options = options;
  }

  /** Gives a function that scores a sample: 1 for a hit, 0 for a miss, NaN if its prediction holds NaN. */
  protected abstract judge(batch: ClassBatch): (sample: number, label: number) => number;

  update(predictions: MetricInput, targets: MetricInput, sampleWeight?: MetricInput): void {
    const batch = readClassBatch(this.label, predictions, targets, this.options, sampleWeight);
    if (!batch) return;
    const scoreOf = this.judge(batch);
    batch.labels.forEach((label, sample) => {
      if (label === IGNORED) return;
      const weight = batch.weights?.[sample] ?? 1;
      this.state.hits += weight * scoreOf(sample, label);
      this.state.count += weight;
    });
  }

  compute(): number {
    return this.state.hits / this.state.count;
  }

  protected add({ hits, count }: Hits): void {
    this.state.hits += hits;
    this.state.count += count;
  }
}

/** The share of samples whose predicted class is the target. */
export class Accuracy extends HitRate {
  constructor(options: ClassMetricOptions = {}) {
    super('Accuracy', readClassOptions('Accuracy', options));
  }

  protected judge(batch: ClassBatch): (sample: number, label: number) => number {
    const predicted = predictClasses(this.label, batch, this.options);
    return (sample, label) => (predicted[sample] === UNDECIDED ? NaN : Number(predicted[sample] === label));
  }
}

export interface TopKAccuracyOptions extends Pick<ClassMetricOptions, 'ignoreIndex' | 'numClasses'> {
  /** How many of the highest scores may hold the target. The default is 5. */
  k?: number;
}

/** The share of samples whose target is among the `k` highest scores. Of equal scores the first ranks higher. */
export class TopKAccuracy extends HitRate {
  readonly #k: number;

  constructor(options: TopKAccuracyOptions = {}) {
    const shared = readClassOptions('TopKAccuracy', options, { k: anIntegerFrom(1) });
    const { k = 5 } = options;
    super('TopKAccuracy', { k, ...shared, binary: shared.binary ?? false });
    this.#k = k;
  }

  protected judge({ scores, width }: ClassBatch): (sample: number, label: number) => number {
    if (width === 1)
      throw new RangeError(`${this.label} needs a score per class. For binary predictions use Accuracy.`);
    if (this.#k > width) throw new RangeError(`${this.label}: there are only ${width} classes. Lower k.`);
    return (sample, label) => {
      const targetScore = scores[sample * width + label]!;
      let ahead = 0;
      for (let other = 0; other < width; other++) {
        const score = scores[sample * width + other]!;
        if (Number.isNaN(score)) return NaN;
        if (score > targetScore || (score === targetScore && other < label)) ahead++;
      }
      return Number(ahead < this.#k);
    };
  }
}
