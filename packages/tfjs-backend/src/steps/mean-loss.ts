import * as tf from '@tensorflow/tfjs';
import { maskOf } from '@x/tfjs-patches';
import { untaped } from '@x/tfjs-patches/internal';
import { asMean, divideByWeight, isOurs, reduce } from '../losses/define-loss.ts';
import type { Loss, UnreducedLoss } from '../losses/loss.ts';
import { alignedWeights } from '../losses/sample-weights.ts';
import { checkedLoss } from '../models/objective.ts';
import type { Warn } from './warn-once.ts';

/** A mean loss, and its denominator. */
export interface Term {
  loss: tf.Scalar;
  weight: tf.Scalar | number;
}

export interface Compared {
  predictions: tf.Tensor;
  targets: tf.Tensor;
  sampleWeight?: tf.Tensor | undefined;
}

/** Any loss, as a step uses it: one number for a batch, by the batch's sample weights. */
export class MeanLoss {
  readonly #loss: Loss;
  readonly #takesWeights: boolean;
  readonly #warn: Warn;

  constructor(name: string, loss: Loss | UnreducedLoss, warn: Warn) {
    if (typeof loss !== 'function') throw new TypeError(`${name} must be a function, such as crossEntropy().`);
    const stock = stockNameOf(loss);
    if (stock) {
      warn(
        `${stock} takes the targets first, but a step calls its loss with the predictions first. ` +
          `Use one of ours, such as crossEntropy() or meanSquaredError(), or write (p, y) => ${stock}(y, p).`,
      );
    }
    this.#loss = asMean(loss) as Loss;
    // A wrapper that passes on all its arguments declares none.
    this.#takesWeights = !stock && (loss.length >= 3 || loss.length === 0);
    this.#warn = warn;
  }

  /** Whether its mean is over something else than the rows or their weights. */
  get hasOwnWeight(): boolean {
    return this.#loss.weight !== undefined;
  }

  /** Undefined if it runs the user's code. */
  get key(): unknown[] | undefined {
    return isOurs(this.#loss) && isOurs(this.#loss.weight) ? [this.#loss.weight] : undefined;
  }

  of({ predictions, targets, sampleWeight }: Compared, rows: number): Term {
    const passed = this.#takesWeights ? sampleWeight : undefined;
    const losses: tf.Tensor = passed ? this.#loss(predictions, targets, passed) : this.#loss(predictions, targets);
    const isUnreduced = losses instanceof tf.Tensor && losses.shape[0] === rows;
    const mask = predictions instanceof tf.Tensor ? maskOf(predictions) : undefined;
    if (mask && !passed && !(isUnreduced && losses.rank >= mask.rank)) {
      this.#warn(
        "The model's output has a mask, but the loss takes padding in. Let the loss give one value for each position, " +
          'or declare a third parameter, (predictions, targets, sampleWeight).',
      );
      // What is left of the weights is each sample's own.
      if (isUnreduced) sampleWeight = untaped(() => tf.max(sampleWeight!, [...sampleWeight!.shape.keys()].slice(1)));
    } else if (sampleWeight && !passed && !isUnreduced) {
      this.#warn(
        'The batch has a sampleWeight, but the loss ignores it. Let the loss give one value for each sample, ' +
          'or declare a third parameter, (predictions, targets, sampleWeight).',
      );
    }
    const used = isUnreduced ? sampleWeight : passed;
    const weight =
      this.#loss.weight?.(targets, used, predictions) ??
      (used instanceof tf.Tensor ? untaped(() => tf.sum<tf.Scalar>(tf.cast(used, 'float32'))) : rows);
    return { loss: checkedLoss(isUnreduced ? meanOf(losses, used, Boolean(passed)) : losses), weight };
  }
}

function meanOf(losses: tf.Tensor, sampleWeight: tf.Tensor | undefined, areWeighted: boolean): tf.Tensor {
  const weights = sampleWeight && alignedWeights(sampleWeight, losses.shape);
  if (!weights || !areWeighted) return reduce(losses, weights, 'mean');
  return divideByWeight(tf.sum(losses), tf.mul(tf.sum(weights), losses.size / weights.size));
}

function stockNameOf(loss: unknown): string | undefined {
  for (const group of ['losses', 'metrics'] as const) {
    const [name] = Object.entries(tf[group]).find(([, stock]) => stock === loss) ?? [];
    if (name) return `tf.${group}.${name}`;
  }
  return undefined;
}
