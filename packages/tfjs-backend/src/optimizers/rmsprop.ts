import * as tf from '@tensorflow/tfjs';
import { checkOptionNames } from '@x/options';
import { checkRange } from './check-range.ts';
import {
  moveAverage,
  Optimizer,
  OPTIMIZER_OPTIONS,
  trustRule,
  withL2,
  type OptimizerOptions,
  type WeightUpdate,
} from './optimizer.ts';

/** The options of `RMSprop`. */
export interface RMSpropOptions extends OptimizerOptions {
  /** The decay of the squared gradient's average. Default 0.99. */
  alpha?: number;
  /** The number that is added to the update's denominator. Default 1e-8. */
  epsilon?: number;
  /** The momentum factor. Default 0. */
  momentum?: number;
  /** Whether to divide by the gradient's standard deviation rather than its root mean square. Default false. */
  centered?: boolean;
}

/** RMSprop, by PyTorch's rule. The default rate is 0.01. */
export class RMSprop extends Optimizer {
  static {
    trustRule(this);
  }

  readonly #settings: Required<Pick<RMSpropOptions, 'alpha' | 'epsilon' | 'momentum' | 'centered'>>;

  constructor(given: RMSpropOptions = {}) {
    const { lr = 0.01, alpha = 0.99, epsilon = 1e-8, momentum = 0, centered = false, ...options } = given;
    checkOptionNames('RMSprop', options, [...OPTIMIZER_OPTIONS, 'alpha', 'epsilon', 'momentum', 'centered']);
    super('RMSprop', { ...options, lr });
    checkRange({ alpha }, 1);
    checkRange({ epsilon, momentum });
    this.#settings = { alpha, epsilon, momentum, centered };
  }

  protected update(update: WeightUpdate): void {
    const { alpha, epsilon, momentum, centered } = this.#settings;
    const { weight, slot, scalars } = update;
    const gradient = withL2(update);
    let direction = tf.div(
      gradient,
      tf.add(tf.sqrt(runningVariance({ ...update, gradient }, alpha, centered)), epsilon),
    );
    if (momentum > 0) {
      direction = tf.add(tf.mul(slot('velocity'), momentum), direction);
      slot('velocity').assign(direction);
    }
    weight.assign(tf.sub(weight, tf.mul(direction, scalars((lr) => [lr])[0])));
  }
}

export function runningVariance({ gradient, slot }: WeightUpdate, decay: number, centered: boolean): tf.Tensor {
  moveAverage(slot('square'), tf.square(gradient), decay);
  if (!centered) return slot('square');
  moveAverage(slot('mean'), gradient, decay);
  // The variance is clamped, because rounding can take the difference below zero.
  return tf.relu(tf.sub(slot('square'), tf.square(slot('mean'))));
}
