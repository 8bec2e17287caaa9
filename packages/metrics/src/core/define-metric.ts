import { withoutIgnored } from '../inputs/read-weights.ts';
import { toArray, toArrays, type MetricArray, type MetricInput } from '../inputs/to-array.ts';
import { BaseAccumulator } from './base-accumulator.ts';
import type { Metric } from './metric.ts';

export interface MetricDefinition<Totals extends Record<string, number>, Result> {
  /** The totals before any data. */
  empty: Totals;
  /** The totals of one batch, which is never empty. To honour sample weights, take the third parameter. */
  measure(predictions: MetricArray, targets: MetricArray, sampleWeight?: MetricArray): NoInfer<Totals>;
  /** Joins the totals of two batches or ranks. The default adds them field by field. */
  combine?(a: NoInfer<Totals>, b: NoInfer<Totals>): NoInfer<Totals>;
  /** The figure, from the totals of all data. */
  compute(totals: NoInfer<Totals>): Result;
}

/** Makes a metric from a few totals. Saving, restoring and merging across ranks come with it. */
export function defineMetric<Totals extends Record<string, number>, Result>(
  definition: MetricDefinition<Totals, Result>,
): Metric<Result> {
  return new DefinedMetric(definition);
}

class DefinedMetric<Totals extends Record<string, number>, Result> extends BaseAccumulator<Totals, Result> {
  readonly #definition: MetricDefinition<Totals, Result>;

  constructor(definition: MetricDefinition<Totals, Result>) {
    super('defineMetric', { totals: Object.keys(definition.empty).sort().join(' ') }, definition.empty);
    this.#definition = definition;
    this.#checked('empty', definition.empty);
  }

  update(predictions: MetricInput, targets: MetricInput, sampleWeight?: MetricInput): void {
    const batch = toArrays(this.label, predictions, targets);
    if (!batch) return;
    const weights = sampleWeight && toArray(sampleWeight, `${this.label}: sample weights`);
    const takesWeights = this.#definition.measure.length >= 3;
    if (weights && !takesWeights) {
      throw new TypeError(
        `${this.label} cannot use the batch's sampleWeight or mask. Give its measure() the weights as a third parameter.`,
      );
    }
    const counted = takesWeights ? withoutIgnored(this.label, batch[1], weights) : undefined;
    this.add(this.#checked('measure', this.#definition.measure(...batch, counted)));
  }

  compute(): Result {
    return this.#definition.compute({ ...this.state });
  }

  protected add(other: Totals): void {
    const own = { ...this.state };
    this.state = this.#definition.combine
      ? this.#checked('combine', this.#definition.combine(own, { ...other }))
      : (Object.fromEntries(Object.entries(own).map(([name, total]) => [name, total + other[name]!])) as Totals);
  }

  #checked(source: string, totals: Totals): Totals {
    const missing = Object.keys(this.state).find((name) => typeof totals?.[name] !== 'number');
    if (missing !== undefined) throw new TypeError(`${this.label}: ${source} must give a number for "${missing}".`);
    return totals;
  }
}
