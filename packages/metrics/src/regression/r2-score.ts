import { checkOptionsObject } from '@x/options';
import { BaseAccumulator } from '../core/base-accumulator.ts';
import type { Metric } from '../core/metric.ts';
import { readWeights } from '../inputs/read-weights.ts';
import type { MetricInput } from '../inputs/to-array.ts';
import { readPairs } from './read-pairs.ts';

/** For each output: the targets' mean, their squared distance from it, and the squared error of the predictions. */
interface State {
  count: number;
  means: Float64Array;
  spreads: Float64Array;
  residuals: Float64Array;
  /** The total weight of the `count` samples, if it is not their number. */
  weight?: number;
}

const emptyState = (outputs: number): State => ({
  count: 0,
  means: new Float64Array(outputs),
  spreads: new Float64Array(outputs),
  residuals: new Float64Array(outputs),
});

/** The share of the targets' variance that the predictions explain. With several outputs, the mean of theirs. */
export class R2Score extends BaseAccumulator<State, number> implements Metric {
  constructor(options: Record<string, never> = {}) {
    checkOptionsObject('R2Score', options, []);
    super('R2Score', {}, emptyState(0));
  }

  update(predictions: MetricInput, targets: MetricInput, sampleWeight?: MetricInput): void {
    const pairs = readPairs(this.label, predictions, targets);
    if (!pairs) return;
    const [predicted, actual] = pairs;
    const shape = predicted.shape.length > actual.shape.length ? predicted.shape : actual.shape;
    const outputs = shape.length > 1 ? shape.at(-1)! : 1;
    const weights = readWeights(this.label, sampleWeight, shape);
    if (weights?.some((weight, i) => weight !== weights[i - (i % outputs)])) {
      throw new RangeError('R2Score takes one weight for all outputs of a sample or position, not one for each.');
    }
    const batch = { ...emptyState(outputs), weight: 0 };
    // Welford's update: a sum of squares would cancel to nothing for targets far from zero.
    for (let i = 0; i < actual.data.length; i++) {
      const output = i % outputs;
      const weight = weights?.[i] ?? 1;
      if (weight === 0) continue;
      if (output === 0) [batch.count, batch.weight] = [batch.count + 1, batch.weight + weight];
      const target = actual.data[i]!;
      const gap = target - batch.means[output]!;
      batch.means[output]! += gap / (batch.weight / weight);
      batch.spreads[output]! += weight * gap * (target - batch.means[output]!);
      batch.residuals[output]! += weight * (predicted.data[i]! - target) ** 2;
    }
    this.add(batch);
  }

  compute(): number {
    const { count, spreads, residuals } = this.state;
    if (count < 2) return NaN;
    const scores = residuals.map((residual, output) =>
      spreads[output] === 0 && !Number.isNaN(residual) ? Number(residual === 0) : 1 - residual / spreads[output]!,
    );
    return scores.reduce((a, b) => a + b) / scores.length;
  }

  protected add(other: State): void {
    if (other.count === 0) return;
    if (this.state.count === 0) this.state = emptyState(other.means.length);
    const { count, means, spreads, residuals, weight = count } = this.state;
    if (means.length !== other.means.length) {
      throw new RangeError(
        `R2Score has seen ${means.length} outputs, and now got ${other.means.length}. The last axis holds the ` +
          'outputs: for sequences of one value, use the shape [batch, time, 1].',
      );
    }
    const otherWeight = other.weight ?? other.count;
    const share = otherWeight / (weight + otherWeight);
    other.means.forEach((mean, output) => {
      const gap = mean - means[output]!;
      means[output]! += gap * share;
      spreads[output]! += other.spreads[output]! + weight * share * gap * gap;
      residuals[output]! += other.residuals[output]!;
    });
    this.state.count += other.count;
    if (this.state.weight !== undefined || otherWeight !== other.count) this.state.weight = weight + otherWeight;
  }
}
