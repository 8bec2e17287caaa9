import * as tf from '@tensorflow/tfjs';
import { maskOf } from '@x/tfjs-patches';
import { untaped } from '@x/tfjs-patches/internal';
import { asMean, divideByWeight, isOurs, reduce } from '../losses/define-loss.ts';
import { withLossCalls, type LossCall } from '../losses/loss-calls.ts';
import type { Loss, UnreducedLoss } from '../losses/loss.ts';
import { alignedWeights } from '../losses/sample-weights.ts';
import { checkedLoss } from '../models/objective.ts';

/** One term of a step's loss: a mean, and the denominator of that mean. */
export interface Term {
  loss: tf.Scalar;
  weight: tf.Scalar | number;
  /** Whether the loss is a sum and not a mean, so that accumulated batches and ranks are added up and not averaged. */
  isSum?: boolean | undefined;
}

export interface Compared {
  predictions: tf.Tensor;
  targets: tf.Tensor;
  sampleWeight?: tf.Tensor | undefined;
}

/** Wraps any loss function so that it gives one number for a batch, weighted by the batch's sample weights. */
export class MeanLoss {
  readonly #loss: Loss;
  readonly #takesWeights: boolean;

  constructor(name: string, loss: Loss | UnreducedLoss) {
    if (typeof loss !== 'function') throw new TypeError(`${name} must be a function, such as crossEntropy().`);
    const stock = stockNameOf(loss);
    if (stock) {
      throw new TypeError(
        `${stock} takes the targets first, but a step calls its loss with the predictions first. ` +
          `Use one of ours, such as crossEntropy() or meanSquaredError(), or write (p, y) => ${stock}(y, p).`,
      );
    }
    this.#loss = asMean(loss) as Loss;
    // A function with no declared parameters is taken for a wrapper such as `(...args) => loss(...args)`, which passes
    // weights on.
    this.#takesWeights = loss.length >= 3 || loss.length === 0;
  }

  /** The loss's cache key, or undefined if the loss is the user's code and must not be skipped. */
  get key(): unknown[] | undefined {
    return isOurs(this.#loss) && isOurs(this.#loss.weight) ? [this.#loss.weight] : undefined;
  }

  /**
   * Computes a batch's loss. `hasOwnWeight` says that its mean is over something other than the rows or their sample
   * weights.
   */
  of(compared: Compared, rows: number): { term: Term; hasOwnWeight: boolean; calls: LossCall[] } {
    const { predictions, targets, sampleWeight } = compared;
    const passed = this.#takesWeights ? sampleWeight : undefined;
    const run = (): tf.Tensor => (passed ? this.#loss(predictions, targets, passed) : this.#loss(predictions, targets));
    const { result: losses, calls, final } = withLossCalls(run, rows, !this.#loss.weight);
    const isUnreduced = losses instanceof tf.Tensor && losses.shape[0] === rows;
    const mask = predictions instanceof tf.Tensor ? maskOf(predictions) : undefined;
    const cure = 'or declare a third parameter, (predictions, targets, sampleWeight).';
    if (mask && !passed && !(isUnreduced && losses.rank >= mask.rank)) {
      throw new TypeError(
        `The model's output has a mask, but the loss takes padding in. Let the loss give one value for each position, ${cure}`,
      );
    }
    if (sampleWeight && !passed && !isUnreduced) {
      throw new TypeError(
        `The batch has a sampleWeight, but the loss cannot use it. Let the loss give one value for each sample, ${cure}`,
      );
    }
    const inner = final && (final.hasOwnWeight || !passed) ? final.weight : undefined;
    const own = this.#loss.weight?.(targets, sampleWeight, predictions) ?? inner;
    const weight =
      own ??
      (sampleWeight instanceof tf.Tensor ? untaped(() => tf.sum<tf.Scalar>(tf.cast(sampleWeight, 'float32'))) : rows);
    const loss = checkedLoss(isUnreduced ? meanOf(losses, sampleWeight, Boolean(passed)) : losses);
    return { term: { loss, weight, isSum: final?.isSum }, hasOwnWeight: own !== undefined, calls };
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
