import * as tf from '@tensorflow/tfjs';
import { fuseUpdate } from '../compile/tracing/hints.ts';
import { checkRange } from './check-range.ts';
import { moveAverage, Optimizer, withL2, type OptimizerOptions, type WeightUpdate } from './optimizer.ts';

export interface AdamOptions extends OptimizerOptions {
  /** The decay of the gradient's average and of its square's. Default `[0.9, 0.999]`. */
  betas?: readonly [number, number];
  /** Added to the denominator. Default 1e-8. */
  eps?: number;
}

type AdamSettings = Required<Pick<AdamOptions, 'betas' | 'eps'>>;

/** Adam, by PyTorch's rule. The default rate is 0.001. */
export class Adam extends Optimizer {
  readonly #settings: AdamSettings;

  constructor({ betas, eps, ...options }: AdamOptions = {}) {
    super('Adam', options);
    this.#settings = adamSettings(betas, eps);
  }

  protected update(update: WeightUpdate): void {
    adamRule({ ...update, gradient: withL2(update) }, this.#settings);
  }
}

/** Adam with decoupled weight decay, by PyTorch's rule. The default rate is 0.001, and the default decay 0.01. */
export class AdamW extends Optimizer {
  readonly #settings: AdamSettings;

  constructor({ betas, eps, weightDecay = 0.01, ...options }: AdamOptions = {}) {
    super('AdamW', { ...options, weightDecay });
    this.#settings = adamSettings(betas, eps);
  }

  protected update(update: WeightUpdate): void {
    const { weight, weightDecay, scalars } = update;
    if (weightDecay > 0) weight.assign(tf.mul(weight, scalars((lr) => [1 - lr * weightDecay])[0]));
    adamRule(update, this.#settings);
  }
}

function adamSettings(betas: AdamSettings['betas'] = [0.9, 0.999], eps = 1e-8): AdamSettings {
  checkRange({ 'betas[0]': betas[0], 'betas[1]': betas[1] }, 1);
  checkRange({ eps });
  return { betas, eps };
}

export function adamRule({ weight, gradient, slot, scalars }: WeightUpdate, { betas, eps }: AdamSettings): void {
  // As TensorFlow's kernel sees them. The bias corrections must use the very same numbers.
  const [beta1, beta2] = [Math.fround(betas[0]), Math.fround(betas[1])];
  const [mean, square] = [slot('mean'), slot('square')];
  // Both corrections are folded into the rate and eps, in double precision.
  const [rate, epsilon] = scalars((lr, step) => {
    const correction = Math.sqrt(1 - beta2 ** step);
    return [(lr * correction) / (1 - beta1 ** step), eps * correction];
  });
  const inputs = (): tf.Tensor[] => {
    const noCorrection = tf.scalar(0);
    return [noCorrection, noCorrection, rate, tf.scalar(beta1), tf.scalar(beta2), epsilon, gradient];
  };
  const attributes = { T: { type: 'float32' } } as const;
  fuseUpdate({ op: 'ResourceApplyAdam', attributes, variables: [weight, mean, square], inputs }, () => {
    moveAverage(mean, gradient, beta1);
    moveAverage(square, tf.square(gradient), beta2);
    weight.assign(tf.sub(weight, tf.div(tf.mul(mean, rate), tf.add(tf.sqrt(square), epsilon))));
  });
}
