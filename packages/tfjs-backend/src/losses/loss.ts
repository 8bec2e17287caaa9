import type * as tf from '@tensorflow/tfjs';
import type { OneOrMany } from '../models/model.ts';

/**
 * A function that gives the mean loss of a batch. If it declares `sampleWeight`, it must give sum(w × loss) / sum(w).
 */
export interface Loss {
  (predictions: tf.Tensor, targets: tf.Tensor, sampleWeight?: tf.Tensor): tf.Scalar;
  /**
   * Gives the denominator of the loss's mean, where that is not in proportion to the number of rows. Accumulated
   * batches and ranks are weighted by it.
   */
  weight?: (targets: tf.Tensor, sampleWeight?: tf.Tensor, predictions?: tf.Tensor) => tf.Scalar;
}

/** The loss of each sample, position or element of a batch. A step takes the mean, by the batch's sample weights. */
export type UnreducedLoss = (predictions: tf.Tensor, targets: tf.Tensor, sampleWeight?: tf.Tensor) => tf.Tensor;

/** How a loss combines the losses of a batch's elements. */
export type Reduction = 'mean' | 'sum' | 'none';

/** What every loss takes. */
export interface LossOptions<Kind extends Reduction = Reduction> {
  /** Whether to give the mean (the default), the sum, or each loss by itself. */
  reduction?: Kind;
}

/** The type of loss that a factory such as `crossEntropy` gives for a `reduction`. */
export type LossOf<Kind extends Reduction> = Kind extends 'none' ? UnreducedLoss : Loss;

/** One loss for all that a model gives, or one for each of its outputs, by position or by name. */
export type Losses = OneOrMany<Loss | UnreducedLoss>;
