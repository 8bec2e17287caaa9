import { BaseAccumulator } from '../core/base-accumulator.ts';
import type { Metric } from '../core/metric.ts';
import { aBoolean, anInteger, checkOptions } from '../inputs/check-options.ts';
import type { MetricInput } from '../inputs/to-array.ts';
import { checkProbability, IGNORED, readClassBatch, type ClassBatch } from './class-batch.ts';
import type { ClassMetricOptions } from './class-options.ts';

export type PerplexityOptions = Pick<ClassMetricOptions, 'logits' | 'ignoreIndex'>;

interface Totals {
  surprise: number;
  count: number;
}

/** e to the power of the mean cross-entropy of all tokens. Predictions are logits, unless the step or `logits: false` says otherwise. */
export class Perplexity extends BaseAccumulator<Totals, number> implements Metric {
  readonly #options: PerplexityOptions;

  constructor(options: PerplexityOptions = {}) {
    checkOptions('Perplexity', options, { logits: aBoolean, ignoreIndex: anInteger });
    super('Perplexity', { ignoreIndex: options.ignoreIndex }, { surprise: 0, count: 0 });
    this.#options = { ...options };
  }

  update(predictions: MetricInput, targets: MetricInput, sampleWeight?: MetricInput): void {
    const batch = readClassBatch(this.label, predictions, targets, this.#options, sampleWeight);
    if (!batch) return;
    if (batch.width === 1) throw new RangeError(`${this.label} needs a score for each token of the vocabulary.`);
    const totals = { surprise: 0, count: 0 };
    batch.labels.forEach((label, sample) => {
      if (label === IGNORED) return;
      const weight = batch.weights?.[sample] ?? 1;
      totals.surprise -= weight * this.#logProbability(batch, sample, label);
      totals.count += weight;
    });
    this.add(totals);
  }

  compute(): number {
    return Math.exp(this.state.surprise / this.state.count);
  }

  protected add({ surprise, count }: Totals): void {
    this.state.surprise += surprise;
    this.state.count += count;
  }

  #logProbability({ scores, width, areLogits = true }: ClassBatch, sample: number, label: number): number {
    const [start, own] = [sample * width, scores[sample * width + label]!];
    if (!areLogits) return (checkProbability(this.label, own), Math.log(own));
    let [largest, sum] = [-Infinity, 0];
    for (let at = start; at < start + width; at++) largest = Math.max(largest, scores[at]!);
    for (let at = start; at < start + width; at++) sum += Math.exp(scores[at]! - largest);
    return own - largest - Math.log(sum);
  }
}
