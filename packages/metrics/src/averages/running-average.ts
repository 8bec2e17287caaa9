import { BaseAccumulator } from '../core/base-accumulator.ts';
import { aFraction, checkOptions } from '../inputs/check-options.ts';
import { weigh } from './weighted-sum.ts';

export interface RunningAverageOptions {
  /** The share of the old average that each update keeps. The default is 0.98. */
  alpha?: number;
}

// Sum and weight decay apart, so ranks that update in step merge to the running average of the global batches.
interface State {
  sum: number;
  weight: number;
  isStarted: boolean;
}

/** An exponential moving average that starts at the first value: `alpha * average + (1 - alpha) * value`. */
export class RunningAverage extends BaseAccumulator<State, number> {
  readonly #alpha: number;

  constructor(options: RunningAverageOptions = {}) {
    checkOptions('RunningAverage', options, { alpha: aFraction });
    super('RunningAverage', {}, { sum: 0, weight: 0, isStarted: false });
    this.#alpha = options.alpha ?? 0.98;
  }

  update(value: number, weight = 1): void {
    const kept = this.state.isStarted ? this.#alpha : 0;
    const old = kept === 0 ? 0 : kept * this.state.sum;
    this.state = {
      sum: old + (1 - kept) * weigh('RunningAverage', value, weight),
      weight: kept * this.state.weight + (1 - kept) * weight,
      isStarted: true,
    };
  }

  compute(): number {
    return this.state.sum / this.state.weight;
  }

  protected add(other: State): void {
    this.state.sum += other.sum;
    this.state.weight += other.weight;
    this.state.isStarted ||= other.isStarted;
  }
}
