import * as tf from '@tensorflow/tfjs';
import { checkOptionNames } from '@x/options';
import { checkRange } from './check-range.ts';
import {
  Optimizer,
  OPTIMIZER_OPTIONS,
  trustRule,
  updateInPlace,
  withL2,
  type OptimizerOptions,
  type WeightUpdate,
} from './optimizer.ts';

/** The options of `SGD`. */
export interface SGDOptions extends OptimizerOptions {
  /** The momentum factor. Default 0. */
  momentum?: number;
  /** The share of each gradient, after the first, that is kept out of the momentum. Default 0. */
  dampening?: number;
  /** Whether to use Nesterov momentum. Default false. */
  nesterov?: boolean;
}

type SGDSettings = Required<Pick<SGDOptions, 'momentum' | 'dampening' | 'nesterov'>>;

/** Stochastic gradient descent, by PyTorch's rule. The default rate is 0.001. */
export class SGD extends Optimizer {
  static {
    trustRule(this);
  }

  readonly #settings: SGDSettings;

  constructor({ momentum = 0, dampening = 0, nesterov = false, ...options }: SGDOptions = {}) {
    checkOptionNames('SGD', options, [...OPTIMIZER_OPTIONS, 'momentum', 'dampening', 'nesterov']);
    super('SGD', options);
    checkRange({ momentum, dampening });
    if (nesterov && (momentum === 0 || dampening > 0))
      throw new RangeError('nesterov needs a momentum, and no dampening.');
    this.#settings = { momentum, dampening, nesterov };
  }

  protected update(update: WeightUpdate): void {
    sgdRule({ ...update, gradient: withL2(update) }, this.#settings);
  }
}

export function sgdRule({ weight, gradient, slot, scalars }: WeightUpdate, settings: SGDSettings): void {
  const { momentum, dampening, nesterov } = settings;
  const [rate] = scalars((lr) => [lr]);
  if (momentum === 0) return updateInPlace('sgd', [weight], [gradient, rate]);
  const push = dampening === 0 ? gradient : tf.mul(gradient, scalars((_, step) => [step === 1 ? 1 : 1 - dampening])[0]);
  updateInPlace('momentum', [weight, slot('velocity')], [push, rate, tf.scalar(momentum)], { nesterov });
}
