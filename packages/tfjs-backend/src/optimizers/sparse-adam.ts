import * as tf from '@tensorflow/tfjs';
import { checkOptionNames } from '@x/options';
import { adamRule, adamSettings, type AdamOptions, type AdamSettings } from './adam.ts';
import { Optimizer, OPTIMIZER_OPTIONS, trustRule, withL2, type WeightUpdate } from './optimizer.ts';

/** The options of `SparseAdam`. */
export interface SparseAdamOptions extends AdamOptions {
  /** This matches the names of the embedding tables. The default matches the weights of embedding layers. */
  tables?: RegExp;
}

/**
 * PyTorch's SparseAdam for embedding tables, and Adam for all other weights. A row that has no gradient in a step keeps
 * its values and its moments, so a rare token does not drift between the batches that have it.
 */
export class SparseAdam extends Optimizer {
  static {
    trustRule(this);
  }

  readonly #settings: AdamSettings;
  readonly #tables: RegExp;
  #hasTable = false;

  constructor({ betas, epsilon, tables = /(^|\/)embeddings$/, ...options }: SparseAdamOptions = {}) {
    checkOptionNames('SparseAdam', options, [...OPTIMIZER_OPTIONS, 'betas', 'epsilon', 'tables']);
    if (!(tables instanceof RegExp)) throw new TypeError("tables must be a RegExp for the weights' names.");
    super('SparseAdam', options);
    this.#settings = adamSettings(betas, epsilon);
    this.#tables = tables;
  }

  override applyGradients(
    gradients: ReadonlyMap<string, tf.Tensor>,
    variables: ReadonlyMap<string, tf.Variable>,
  ): void {
    this.#hasTable ||= [...variables.keys()].some((name) => this.#isTable(name));
    if (this.#hasTable) return super.applyGradients(gradients, variables);
    throw new Error(`SparseAdam finds no table. Set tables to match some of: ${[...variables.keys()].join(', ')}.`);
  }

  protected update(update: WeightUpdate): void {
    if (!this.#isTable(update.name)) return adamRule({ ...update, gradient: withL2(update) }, this.#settings);
    const { weight, slot, scalars } = update;
    const [beta1, beta2] = this.#settings.betas;
    const epsilon = this.#settings.epsilon;
    const [rate] = scalars((lr, step) => [(lr * Math.sqrt(1 - beta2 ** step)) / (1 - beta1 ** step)]);
    const withinRow = weight.shape.map((_, axis) => axis).slice(1);
    const isUsed = tf.cast(tf.any(tf.notEqual(update.gradient, 0), withinRow, true), 'float32');
    const [gradient, mean, square] = [withL2(update), slot('mean'), slot('square')];
    mean.assign(tf.add(mean, tf.mul(tf.sub(gradient, mean), tf.mul(isUsed, 1 - beta1))));
    square.assign(tf.add(square, tf.mul(tf.sub(tf.square(gradient), square), tf.mul(isUsed, 1 - beta2))));
    // Unused rows get 1 added to their denominator, which could otherwise be 0 when epsilon is.
    const scale = tf.add(tf.sqrt(square), tf.add(tf.sub(1, isUsed), epsilon));
    weight.assign(tf.sub(weight, tf.mul(tf.div(mean, scale), tf.mul(isUsed, rate))));
  }

  #isTable(name: string): boolean {
    return name.search(this.#tables) >= 0;
  }
}
