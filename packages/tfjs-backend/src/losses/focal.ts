import * as tf from '@tensorflow/tfjs';
import { asDistributions, expectation, logSoftmax } from './class-targets.ts';
import { checkLossOptions, defineLoss, elementwiseLoss, reduce } from './define-loss.ts';
import type { LossOf, LossOptions, Reduction } from './loss.ts';
import { alignedWeights } from './sample-weights.ts';
import { probabilities } from './targets.ts';

/** The options of `focalLoss`. */
export interface FocalLossOptions<Kind extends Reduction = 'mean'> extends LossOptions<Kind> {
  /** How strongly easy samples are discounted. 2 by default; 0 gives cross-entropy. */
  gamma?: number;
}

/** The options of `binaryFocalLoss`. */
export interface BinaryFocalLossOptions<Kind extends Reduction = 'mean'> extends FocalLossOptions<Kind> {
  /** The weight of positive targets, from 0 to 1. Negative ones get `1 - alpha`. By default both have weight 1. */
  alpha?: number;
}

/** 1 - p is kept above this, because with a gamma below 1 its power has an infinite slope at 0. */
const LEAST_DOUBT = 1e-12;

/** Cross-entropy times `(1 - p) ** gamma`, where p is the target's probability. Shapes are as in `crossEntropy`. */
export function focalLoss<Kind extends Reduction = 'mean'>(options: FocalLossOptions<Kind> = {}): LossOf<Kind> {
  const name = 'focalLoss';
  checkLossOptions(name, options, ['gamma']);
  const discount = discountOf(name, options);
  return defineLoss(options, {
    name,
    activation: 'softmax',
    compute(logits, targets, sampleWeight, reduction) {
      const weights = sampleWeight && alignedWeights(sampleWeight, logits.shape.slice(0, -1));
      const shares = asDistributions(name, logits, targets, weights);
      const logs = logSoftmax(logits);
      return reduce(tf.neg(expectation(tf.mul(shares, discount(tf.sub(1, tf.exp(logs)))), logs)), weights, reduction);
    },
  });
}

/** The focal loss for logits that are each a yes-or-no choice of their own, as with `binaryCrossEntropy`. */
export function binaryFocalLoss<Kind extends Reduction = 'mean'>(
  options: BinaryFocalLossOptions<Kind> = {},
): LossOf<Kind> {
  const name = 'binaryFocalLoss';
  checkLossOptions(name, options, ['gamma', 'alpha']);
  const discount = discountOf(name, options);
  const { alpha } = options;
  if (alpha !== undefined && !(alpha >= 0 && alpha <= 1)) {
    throw new RangeError(`${name}: alpha must be from 0 to 1, not ${alpha}.`);
  }
  return elementwiseLoss(options, { name, activation: 'sigmoid' }, (logits, targets) => {
    const positive = probabilities(name, targets);
    const blend = (ifPositive: tf.Tensor | number, ifNegative: tf.Tensor | number): tf.Tensor =>
      tf.add(tf.mul(positive, ifPositive), tf.mul(tf.sub(1, positive), ifNegative));
    const entropy = blend(tf.softplus(tf.neg(logits)), tf.softplus(logits));
    const losses = tf.mul(entropy, discount(blend(tf.sigmoid(tf.neg(logits)), tf.sigmoid(logits))));
    return alpha === undefined ? losses : tf.mul(losses, blend(alpha, 1 - alpha));
  });
}

function discountOf(name: string, { gamma = 2 }: FocalLossOptions<Reduction>): (doubt: tf.Tensor) => tf.Tensor {
  if (!(gamma >= 0 && gamma < Infinity)) throw new RangeError(`${name}: gamma must be 0 or more, not ${gamma}.`);
  return (doubt) => tf.exp(tf.mul(tf.log(tf.maximum(doubt, LEAST_DOUBT)), gamma));
}
