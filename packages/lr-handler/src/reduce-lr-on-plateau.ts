import { OptimizerRates, type SchedulableOptimizer } from './optimizer-rates.ts';
import { arrayOf, check, integerFrom, NOT_NEGATIVE, numberRule, oneOf, readOptions, show } from './option-reader.ts';

export interface ReduceLROnPlateauOptions {
  /** Whether a lower (default) or a higher metric is better. */
  mode?: 'min' | 'max';
  /** What a reduction multiplies the rate by. Default: 0.1. */
  factor?: number;
  /** Steps without improvement that are tolerated; the next one reduces the rate. Default: 10. */
  patience?: number;
  /** How much better than the best so far counts as an improvement. Default: 1e-4. */
  threshold?: number;
  /** Whether `threshold` is a share of the best value (default) or an amount. */
  thresholdMode?: 'rel' | 'abs';
  /** Steps after a reduction that do not count against `patience`. Default: 0. */
  cooldown?: number;
  /** A floor for the rate, or one for each parameter group. Default: 0. */
  minLr?: number | readonly number[];
  /** Reductions no larger than this are skipped. Default: 1e-8. */
  epsilon?: number;
}

export type ReduceLROnPlateauStateDict = { best: number; badSteps: number; cooldownLeft: number; lrs: number[] };

/** Reduces an optimizer's rate when a metric has stopped improving. */
export class ReduceLROnPlateau {
  readonly #rates: OptimizerRates;
  readonly #options: Required<ReduceLROnPlateauOptions>;
  #best: number;
  #badSteps = 0;
  #cooldownLeft = 0;

  constructor(optimizer: SchedulableOptimizer, options: ReduceLROnPlateauOptions = {}) {
    this.#rates = new OptimizerRates(optimizer);
    this.#options = readOptions('ReduceLROnPlateau', options, {
      mode: [oneOf('min', 'max'), 'min'],
      factor: [numberRule('at least 0 and below 1', (factor) => factor >= 0 && factor < 1), 0.1],
      patience: [integerFrom(0), 10],
      threshold: [NOT_NEGATIVE, 1e-4],
      thresholdMode: [oneOf('rel', 'abs'), 'rel'],
      cooldown: [integerFrom(0), 0],
      minLr: [Array.isArray(options?.minLr) ? arrayOf(NOT_NEGATIVE) : NOT_NEGATIVE, 0],
      epsilon: [NOT_NEGATIVE, 1e-8],
    });
    const { minLr, mode } = this.#options;
    if (typeof minLr !== 'number') this.#rates.checkFit('The floors in minLr', minLr);
    this.#best = mode === 'min' ? Infinity : -Infinity;
  }

  /** Takes the metric's latest value. NaN is never an improvement. */
  step(metric: number): void {
    if (typeof metric !== 'number') {
      throw new TypeError(
        `ReduceLROnPlateau.step() needs the metric as a number, but got ${show(metric)}. ` +
          'Check its name, and read a tensor or await a promise first.',
      );
    }
    if (this.#improves(metric)) {
      this.#best = metric;
      this.#badSteps = 0;
    } else {
      this.#badSteps++;
    }
    if (this.#cooldownLeft > 0) {
      this.#cooldownLeft--;
      this.#badSteps = 0;
    }
    if (this.#badSteps > this.#options.patience) this.#reduce();
  }

  /** The current rates, one for each parameter group. */
  getLastLr(): number[] {
    return this.#rates.get();
  }

  stateDict(): ReduceLROnPlateauStateDict {
    return { best: this.#best, badSteps: this.#badSteps, cooldownLeft: this.#cooldownLeft, lrs: this.#rates.get() };
  }

  /** Throws if `loadStateDict` would, and changes nothing. */
  checkStateDict(dict: ReduceLROnPlateauStateDict): void {
    const owner = "in a ReduceLROnPlateau's state";
    check(`best ${owner}`, dict?.best, [
      'a number (JSON turns Infinity into null)',
      (best) => typeof best === 'number',
    ]);
    check(`badSteps ${owner}`, dict.badSteps, integerFrom(0));
    check(`cooldownLeft ${owner}`, dict.cooldownLeft, integerFrom(0));
    this.#rates.checkFit('The saved lrs', dict.lrs);
  }

  /** Restores the counts and sets the optimizer's rate to the saved one. */
  loadStateDict(dict: ReduceLROnPlateauStateDict): void {
    this.checkStateDict(dict);
    this.#rates.set(dict.lrs);
    this.#best = dict.best;
    this.#badSteps = dict.badSteps;
    this.#cooldownLeft = dict.cooldownLeft;
  }

  #improves(metric: number): boolean {
    const { mode, threshold, thresholdMode } = this.#options;
    const margin = mode === 'min' ? -threshold : threshold;
    // The sign keeps a relative margin on the better side of a negative best.
    const bar = thresholdMode === 'abs' ? this.#best + margin : this.#best * (1 + margin * Math.sign(this.#best));
    const target = Number.isFinite(this.#best) ? bar : this.#best;
    return mode === 'min' ? metric < target : metric > target;
  }

  #reduce(): void {
    const { factor, minLr, epsilon, cooldown } = this.#options;
    const reduced = this.#rates.get().map((rate, group) => {
      const lower = Math.max(rate * factor, typeof minLr === 'number' ? minLr : (minLr[group] ?? 0));
      return rate - lower > epsilon ? lower : rate;
    });
    this.#rates.set(reduced);
    this.#cooldownLeft = cooldown;
    this.#badSteps = 0;
  }
}
