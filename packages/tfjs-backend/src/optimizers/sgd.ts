import * as tf from '@tensorflow/tfjs';
import { fuseUpdate } from '../compile/tracing/hints.ts';
import { checkRange } from './check-range.ts';
import { Optimizer, withL2, type OptimizerOptions, type WeightUpdate } from './optimizer.ts';

export interface SGDOptions extends OptimizerOptions {
  /** Default 0. */
  momentum?: number;
  /** The share of each gradient, after the first, that is kept out of the momentum. Default 0. */
  dampening?: number;
  /** Nesterov momentum. Default false. */
  nesterov?: boolean;
}

type SGDSettings = Required<Pick<SGDOptions, 'momentum' | 'dampening' | 'nesterov'>>;

/** Stochastic gradient descent, by PyTorch's rule. The default rate is 0.001. */
export class SGD extends Optimizer {
  readonly #settings: SGDSettings;

  constructor({ momentum = 0, dampening = 0, nesterov = false, ...options }: SGDOptions = {}) {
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
  const T = { type: 'float32' } as const;
  if (momentum === 0) {
    const inputs = (): tf.Tensor[] => [rate, gradient];
    return fuseUpdate({ op: 'ResourceApplyGradientDescent', attributes: { T }, variables: [weight], inputs }, () =>
      weight.assign(tf.sub(weight, tf.mul(gradient, rate))),
    );
  }
  const velocity = slot('velocity');
  const push = dampening === 0 ? gradient : tf.mul(gradient, scalars((_, step) => [step === 1 ? 1 : 1 - dampening])[0]);
  const inputs = (): tf.Tensor[] => [rate, push, tf.scalar(momentum)];
  const attributes = { T, use_nesterov: nesterov };
  fuseUpdate({ op: 'ResourceApplyMomentum', attributes, variables: [weight, velocity], inputs }, () => {
    velocity.assign(tf.add(tf.mul(velocity, momentum), push));
    const direction = nesterov ? tf.add(push, tf.mul(velocity, momentum)) : velocity;
    weight.assign(tf.sub(weight, tf.mul(direction, rate)));
  });
}
