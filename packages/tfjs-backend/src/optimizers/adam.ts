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

/** The options of `Adam` and `AdamW`. */
export interface AdamOptions extends OptimizerOptions {
  /** The decay of the gradient's average and of its square's. Default `[0.9, 0.999]`. */
  betas?: readonly [number, number];
  /** The number that is added to the update's denominator. Default 1e-8. */
  epsilon?: number;
}

const ADAM_OPTIONS = [...OPTIMIZER_OPTIONS, 'betas', 'epsilon'];

export type AdamSettings = Required<Pick<AdamOptions, 'betas' | 'epsilon'>>;

/** Adam, by PyTorch's rule. The default rate is 0.001. */
export class Adam extends Optimizer {
  static {
    trustRule(this);
  }

  readonly #settings: AdamSettings;

  constructor(given: AdamOptions = {}) {
    const { betas, epsilon, ...options } = given;
    checkOptionNames('Adam', options, ADAM_OPTIONS);
    super('Adam', options);
    this.#settings = adamSettings(betas, epsilon);
  }

  protected update(update: WeightUpdate): void {
    adamRule({ ...update, gradient: withL2(update) }, this.#settings);
  }
}

/** Adam with decoupled weight decay, by PyTorch's rule. The default rate is 0.001, and the default decay 0.01. */
export class AdamW extends Optimizer {
  static {
    trustRule(this);
  }

  readonly #settings: AdamSettings;

  constructor(given: AdamOptions = {}) {
    const { betas, epsilon, weightDecay = 0.01, ...options } = given;
    checkOptionNames('AdamW', options, ADAM_OPTIONS);
    super('AdamW', { ...options, weightDecay });
    this.#settings = adamSettings(betas, epsilon);
  }

  protected update(update: WeightUpdate): void {
    const { weight, weightDecay, scalars } = update;
    if (weightDecay > 0) weight.assign(tf.mul(weight, scalars((lr) => [1 - lr * weightDecay])[0]));
    adamRule(update, this.#settings);
  }
}

export function adamSettings(betas: AdamSettings['betas'] = [0.9, 0.999], epsilon = 1e-8): AdamSettings {
  checkRange({ 'betas[0]': betas[0], 'betas[1]': betas[1] }, 1);
  checkRange({ epsilon });
  return { betas: [...betas], epsilon };
}

export function adamRule({ weight, gradient, slot, scalars }: WeightUpdate, { betas, epsilon }: AdamSettings): void {
  // The betas are rounded to float32, because the bias corrections must use the same numbers as the kernels.
  const [beta1, beta2] = [Math.fround(betas[0]), Math.fround(betas[1])];
  // Both bias corrections are folded into the rate and epsilon here, where they have double precision.
  const [rate, scaledEpsilon] = scalars((lr, step) => {
    const correction = Math.sqrt(1 - beta2 ** step);
    return [(lr * correction) / (1 - beta1 ** step), epsilon * correction];
  });
  updateInPlace(
    'adam',
    [weight, slot('mean'), slot('square')],
    [gradient, rate, tf.scalar(beta1), tf.scalar(beta2), scaledEpsilon],
  );
}
