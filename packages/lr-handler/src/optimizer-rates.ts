import { arrayOf, check, NOT_NEGATIVE, show } from './option-reader.ts';

interface RateHolder {
  learningRate: number;
  /** If there are groups, each has a rate of its own. */
  readonly paramGroups?: readonly { learningRate: number }[];
  /** Called in place of assigning `learningRate`, if it exists. */
  setLearningRate?(learningRate: number): void;
}

/** Anything with a `learningRate`. The `tf.train` optimizers hide theirs from the types, and are known by a method. */
export type SchedulableOptimizer = RateHolder | { applyGradients(gradients: never): unknown };

/** Reads and writes an optimizer's rates: one for each parameter group, or just one. */
export class OptimizerRates {
  readonly #optimizer: RateHolder;

  constructor(optimizer: SchedulableOptimizer) {
    this.#optimizer = optimizer as RateHolder;
    if (typeof this.#optimizer?.learningRate !== 'number') {
      throw new TypeError(`The optimizer must have a numeric learningRate, but ${show(optimizer)} has none.`);
    }
    check("The optimizer's learning rates", this.get(), arrayOf(NOT_NEGATIVE));
  }

  get(): number[] {
    const { paramGroups } = this.#optimizer;
    return (paramGroups?.length ? paramGroups : [this.#optimizer]).map(({ learningRate }) => learningRate);
  }

  set(rates: readonly number[]): void {
    const optimizer = this.#optimizer;
    // SGD and Momentum in tf.train step by a cached tensor, which only the setter renews.
    if (optimizer.setLearningRate) optimizer.setLearningRate(rates[0]!);
    else optimizer.learningRate = rates[0]!;
    optimizer.paramGroups?.forEach((group, index) => (group.learningRate = rates[index]!));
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
