import { checkOptionsObject } from '@x/options';
import { addSums, EMPTY_SUM, meanOf, type WeightedSum } from '../averages/weighted-sum.ts';
import { BaseAccumulator } from '../core/base-accumulator.ts';
import type { Metric } from '../core/metric.ts';
import { readWeights } from '../inputs/read-weights.ts';
import type { MetricInput } from '../inputs/to-array.ts';
import { readPairs } from './read-pairs.ts';

const square = (error: number): number => error * error;

abstract class MeanError extends BaseAccumulator<WeightedSum, number> implements Metric {
  readonly #cost: (error: number) => number;

  protected constructor(name: string, cost: (error: number) => number, options: object) {
    checkOptionsObject(name, options, []);
    super(name, {}, EMPTY_SUM);
    this.#cost = cost;
  }

  update(predictions: MetricInput, targets: MetricInput, sampleWeight?: MetricInput): void {
    const batch = readPairs(this.label, predictions, targets);
    if (!batch) return;
    const [{ data: predicted }, { data: actual, shape }] = batch;
    const weights = readWeights(this.label, sampleWeight, shape);
    const total = { sum: 0, error: 0, weight: 0 };
    for (let i = 0; i < actual.length; i++) {
      const weight = weights?.[i] ?? 1;
      if (weight > 0) total.sum += weight * this.#cost(predicted[i]! - actual[i]!);
      total.weight += weight;
    }
    this.add(total);
  }

  compute(): number {
    return meanOf(this.state);
  }

  protected add(other: WeightedSum): void {
    this.state = addSums(this.state, other);
  }
}

/** The mean of `|prediction - target|` over all elements. */
export class MeanAbsoluteError extends MeanError {
  constructor(options: Record<string, never> = {}) {
    super('MeanAbsoluteError', Math.abs, options);
  }
}

/** The mean of `(prediction - target)²` over all elements. */
export class MeanSquaredError extends MeanError {
  constructor(options: Record<string, never> = {}) {
    super('MeanSquaredError', square, options);
  }
}

/** The root of the mean squared error of all data, which is not the mean of the batches' roots. */
export class RootMeanSquaredError extends MeanError {
  constructor(options: Record<string, never> = {}) {
    super('RootMeanSquaredError', square, options);
  }

  override compute(): number {
    return Math.sqrt(super.compute());
  }
}
