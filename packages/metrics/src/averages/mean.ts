import { checkOptionsObject } from '@x/options';
import { BaseAccumulator } from '../core/base-accumulator.ts';
import { addSums, EMPTY_SUM, meanOf, weigh, type WeightedSum } from './weighted-sum.ts';

/** The weighted mean of numbers, such as each batch's loss by its number of samples. */
export class Mean extends BaseAccumulator<WeightedSum, number> {
  constructor(options: Record<string, never> = {}) {
    checkOptionsObject('Mean', options, []);
    super('Mean', {}, EMPTY_SUM);
  }

  update(value: number, weight = 1): void {
    this.add({ sum: weigh('Mean', value, weight), error: 0, weight });
  }

  compute(): number {
    return meanOf(this.state);
  }

  protected add(other: WeightedSum): void {
    this.state = addSums(this.state, other);
  }
}
