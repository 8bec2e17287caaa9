import * as tf from '@tensorflow/tfjs';
import { adamRule } from './adam.ts';
import { moveAverage, Optimizer, trustRule, type WeightUpdate } from './optimizer.ts';
import { runningVariance } from './rmsprop.ts';
import { sgdRule } from './sgd.ts';

/** The settings of the seven `tf.train` optimizers, which their types hide. */
type Settings = Record<
  'learningRate' | 'momentum' | 'beta1' | 'beta2' | 'epsilon' | 'decay' | 'rho' | 'initialAccumulatorValue',
  number
> & { useNesterov: boolean; centered: boolean };

type Rule = (update: WeightUpdate, settings: Settings) => void;

function descend({ weight, scalars }: WeightUpdate, direction: tf.Tensor, factor = (_step: number): number => 1): void {
  weight.assign(tf.sub(weight, tf.mul(direction, scalars((lr, step) => [lr * factor(step)])[0])));
}

/**
 * The update rules of the `tf.train` optimizers. They are rewritten here because tfjs keeps moments by position, not by
 * name.
 */
const RULES = new Map<unknown, Rule>([
  [tf.SGDOptimizer, (update) => sgdRule(update, { momentum: 0, dampening: 0, nesterov: false })],
  [
    tf.MomentumOptimizer,
    (update, { momentum, useNesterov }) => sgdRule(update, { momentum, dampening: 0, nesterov: useNesterov }),
  ],
  [tf.AdamOptimizer, (update, { beta1, beta2, epsilon }) => adamRule(update, { betas: [beta1, beta2], epsilon })],
  [
    tf.RMSPropOptimizer,
    (update, { decay, momentum, epsilon, centered }) => {
      const { weight, gradient, slot, scalars } = update;
      const scale = tf.sqrt(tf.add(runningVariance(update, decay, centered), epsilon));
      const push = tf.div(tf.mul(gradient, scalars((lr) => [lr])[0]), scale);
      slot('velocity').assign(tf.add(tf.mul(slot('velocity'), momentum), push));
      weight.assign(tf.sub(weight, slot('velocity')));
    },
  ],
  [
    tf.AdagradOptimizer,
    (update, { initialAccumulatorValue }) => {
      const sum = update.slot('sum');
      sum.assign(tf.add(sum, tf.square(update.gradient)));
      descend(update, tf.div(update.gradient, tf.sqrt(tf.add(sum, initialAccumulatorValue + tf.backend().epsilon()))));
    },
  ],
  [
    tf.AdadeltaOptimizer,
    (update, { rho, epsilon }) => {
      const [square, moved] = [update.slot('square'), update.slot('moved')];
      const direction = tf.mul(
        tf.div(tf.sqrt(tf.add(moved, epsilon)), tf.sqrt(tf.add(square, epsilon))),
        update.gradient,
      );
      moveAverage(square, tf.square(update.gradient), rho);
      moveAverage(moved, tf.square(direction), rho);
      descend(update, direction);
    },
  ],
  [
    tf.AdamaxOptimizer,
    (update, { beta1, beta2, epsilon, decay }) => {
      const [mean, peak] = [update.slot('mean'), update.slot('peak')];
      moveAverage(mean, update.gradient, beta1);
      peak.assign(tf.maximum(tf.mul(peak, beta2), tf.abs(update.gradient)));
      descend(
        update,
        tf.div(mean, tf.add(peak, epsilon)),
        (step) => 1 / (1 + (step - 1) * decay) / (1 - beta1 ** step),
      );
    },
  ],
]);

class StockOptimizer extends Optimizer {
  static {
    trustRule(this, (own) =>
      Object.entries(own.#stock).flatMap(([name, value]) =>
        name === 'learningRate' || typeof value === 'object' ? [] : value,
      ),
    );
  }

  readonly #stock: Settings;
  readonly #rule: Rule;

  constructor(stock: tf.Optimizer, rule: Rule) {
    super(`tf.train ${stock.getClassName()}`, {});
    const settings = stock as unknown as Settings;
    this.#stock = settings;
    this.#rule = rule;
    // The rate stays on the stock optimizer, where a scheduler or the user sets it.
    Object.defineProperty(this.paramGroups[0], 'lr', {
      get: () => settings.learningRate,
      set: (rate: number) => (settings.learningRate = rate),
    });
  }

  protected update(update: WeightUpdate): void {
    this.#rule(update, this.#stock);
  }
}

const adapted = new WeakMap<tf.Optimizer, Optimizer>();

/** Gives one of our optimizers unchanged, and for a `tf.train` optimizer an adapter that applies its rule. */
export function toOptimizer(optimizer: Optimizer | tf.Optimizer): Optimizer {
  if (optimizer instanceof Optimizer) return optimizer;
  const rule = RULES.get(optimizer?.constructor);
  if (!rule) {
    throw new TypeError(
      'optimizer must be one of ours, such as new Adam({ lr }), or of tf.train. For a rule of your own, extend Optimizer.',
    );
  }
  if (!adapted.has(optimizer)) adapted.set(optimizer, new StockOptimizer(optimizer, rule));
  return adapted.get(optimizer)!;
}
