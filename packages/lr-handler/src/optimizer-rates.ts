import { rateFieldOf } from '@x/options';
import { arrayOf, check, NOT_NEGATIVE, show } from './option-reader.ts';

type Rate = { lr: number } | { learningRate: number };

type RateHolder = Rate & {
  /** If there are groups, each has a rate of its own. */
  readonly paramGroups?: readonly Rate[];
  /** Called in place of assigning the rate, if it exists. */
  setLearningRate?(lr: number): void;
};

/** Anything with an `lr` or a `learningRate`. The `tf.train` optimizers hide theirs from the types, and are known by a method. */
export type SchedulableOptimizer = RateHolder | { applyGradients(gradients: never): unknown };

const read = (holder: Rate): number => Reflect.get(holder, rateFieldOf(holder) ?? 'lr');
const write = (holder: Rate, lr: number): void => void Object.assign(holder, { [rateFieldOf(holder) ?? 'lr']: lr });

/** Reads and writes an optimizer's rates: one for each parameter group, or just one. */
export class OptimizerRates {
  readonly #optimizer: RateHolder;

  constructor(optimizer: SchedulableOptimizer) {
    this.#optimizer = optimizer as RateHolder;
    if (!rateFieldOf(optimizer)) {
      throw new TypeError(`The optimizer must have a numeric learningRate or lr, but ${show(optimizer)} has none.`);
    }
    check("The optimizer's learning rates", this.get(), arrayOf(NOT_NEGATIVE));
  }

  get(): number[] {
    const { paramGroups } = this.#optimizer;
    return (paramGroups?.length ? paramGroups : [this.#optimizer]).map(read);
  }

  set(rates: readonly number[]): void {
    const optimizer = this.#optimizer;
    // SGD and Momentum in tf.train step by a cached tensor, which only the setter renews.
    if (optimizer.setLearningRate) optimizer.setLearningRate(rates[0]!);
    else write(optimizer, rates[0]!);
    optimizer.paramGroups?.forEach((group, index) => write(group, rates[index]!));
  }

  /** Throws unless `rates` has one valid rate for each group. */
  checkFit(name: string, rates: readonly number[]): void {
    check(name, rates, arrayOf(NOT_NEGATIVE));
    const groups = this.get().length;
    if (rates.length !== groups) {
      throw new RangeError(
        `${name} are for ${rates.length} parameter groups, but the optimizer has ${groups}. ` +
          'Give the optimizer the same groups as before, or start a new scheduler.',
      );
    }
  }
}
