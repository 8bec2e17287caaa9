import { checkOptionsObject } from '@x/options';
import { OptimizerRates, type SchedulableOptimizer } from './optimizer-rates.ts';
import { check, integerFrom, show } from './option-reader.ts';
import type { Schedule } from './schedules/schedule.ts';

export type LrSchedulerStateDict = { step: number; baseLrs: number[] };

/** Sets an optimizer's rate from a schedule. Step 0 applies at once; each parameter group starts from its own rate. */
export class LrScheduler {
  readonly #rates: OptimizerRates;
  readonly #schedule: Schedule;
  #baseLrs: number[];
  #step = 0;
  #lastLrs: number[] = [];

  constructor(optimizer: SchedulableOptimizer, schedule: Schedule, options: Record<string, never> = {}) {
    checkOptionsObject('LrScheduler', options, []);
    this.#rates = new OptimizerRates(optimizer);
    if (typeof schedule !== 'function') {
      throw new TypeError(
        `The schedule must be a function (step, baseLr) => rate, such as stepLR({ stepSize: 10 }), but is ${show(schedule)}.`,
      );
    }
    this.#schedule = schedule;
    this.#baseLrs = this.#rates.get();
    this.#moveTo(0, this.#baseLrs);
  }

  /** Whether the schedule's options count optimizer steps, and not epochs. */
  get countsSteps(): boolean {
    return this.#schedule.countsSteps === true;
  }

  /** Moves on by one step and sets the rate. */
  step(): void {
    this.#rates.checkFit("The scheduler's rates", this.#baseLrs);
    this.#moveTo(this.#step + 1, this.#baseLrs);
  }

  /** The rates that were last set, one for each parameter group. */
  getLastLr(): number[] {
    return [...this.#lastLrs];
  }

  stateDict(): LrSchedulerStateDict {
    return { step: this.#step, baseLrs: [...this.#baseLrs] };
  }

  /** Throws if `loadStateDict` would, and changes nothing. */
  checkStateDict(dict: LrSchedulerStateDict): void {
    check("The step in an LrScheduler's state", dict?.step, integerFrom(0));
    this.#rates.checkFit('The saved baseLrs', dict.baseLrs);
    this.#ratesAt(dict.step, dict.baseLrs);
  }

  /** Restores the position and sets the optimizer's rate to match. */
  loadStateDict(dict: LrSchedulerStateDict): void {
    this.checkStateDict(dict);
    this.#moveTo(dict.step, [...dict.baseLrs]);
  }

  #moveTo(step: number, baseLrs: number[]): void {
    this.#lastLrs = this.#ratesAt(step, baseLrs);
    this.#rates.set(this.#lastLrs);
    this.#step = step;
    this.#baseLrs = baseLrs;
  }

  #ratesAt(step: number, baseLrs: number[]): number[] {
    return baseLrs.map((baseLr) => {
      const rate = this.#schedule(step, baseLr);
      if (Number.isFinite(rate) && rate >= 0) return rate;
      throw new RangeError(
        `The schedule gave ${show(rate)} at step ${step}. It must give a finite rate of at least 0.`,
      );
    });
  }
}
