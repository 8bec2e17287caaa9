import * as tf from '@tensorflow/tfjs';
import { requireKnownOptions } from '../known-options.ts';
import { untaped } from '../layers/ops/fused.ts';
import { asFloat, withShape } from '../layers/ops/shapes.ts';
import { labelLoss, logProbabilities } from './label-loss.ts';
import type { Loss } from './loss.ts';
import { classIndices, sameLayout } from './targets.ts';

export interface CrossEntropyOptions {
  /** A label that counts for nothing, such as padding. None by default. */
  ignoreIndex?: number;
  /** One weight for each class. The mean is over the weights of the batch's labels. */
  classWeights?: readonly number[];
  /** The share of each label's probability that is spread over all classes, from 0 (the default) to 1. */
  labelSmoothing?: number;
}

/** Stands for the total weight of a batch in which nothing counts, so that its loss is 0. */
const LEAST_WEIGHT = 1e-30;

/** Cross-entropy of logits `[..., classes]` and integer labels `[...]` or `[..., 1]`. */
export function crossEntropy(options: CrossEntropyOptions = {}): Loss {
  requireKnownOptions('crossEntropy', options, ['ignoreIndex', 'classWeights', 'labelSmoothing']);
  checkOptions(options);
  const { ignoreIndex, labelSmoothing = 0 } = options;
  const classWeights = options.classWeights && [...options.classWeights];
  const weighted = ignoreIndex !== undefined || classWeights !== undefined;

  const counted = (labels: tf.Tensor): tf.Tensor | undefined =>
    ignoreIndex === undefined ? undefined : tf.cast(tf.notEqual(asFloat(labels), ignoreIndex), 'float32');

  /** Flat labels, with ignored ones turned into class 0; whether each row counts; and how much. */
  const read = (targets: tf.Tensor, classes: number): { labels: tf.Tensor; kept?: tf.Tensor; weights?: tf.Tensor } =>
    untaped(() => {
      const flat = withShape(targets, [targets.size]);
      const kept = counted(flat);
      const labels = classIndices('crossEntropy', kept ? tf.mul(asFloat(flat), kept) : flat, classes);
      if (!classWeights) return { labels, kept, weights: kept };
      const weights = tf.gather(tf.tensor1d(classWeights), labels);
      return { labels, kept, weights: kept ? tf.mul(weights, kept) : weights };
    });

  const loss: Loss = (predictions, targets) =>
    tf.tidy(() => {
      const classes = countClasses(predictions, targets, classWeights);
      const logits = withShape(predictions, [targets.size, classes]);
      const { labels, kept, weights } = read(targets, classes);
      const total = weights && tf.maximum(tf.sum(weights), LEAST_WEIGHT);
      const hard = labelLoss(logits, labels, weights && tf.div(weights, total!));
      if (labelSmoothing === 0) return hard as tf.Scalar;

      const logs = logProbabilities(logits);
      const perRow = tf.sum(classWeights ? tf.mul(logs, tf.tensor1d(classWeights)) : logs, 1);
      const sum = tf.sum(kept ? tf.mul(perRow, kept) : perRow);
      const spread = total ? tf.mul(sum, tf.div(tf.step(tf.sum(weights)), total)) : tf.div(sum, targets.size);
      return tf.sub(tf.mul(hard, 1 - labelSmoothing), tf.mul(spread, labelSmoothing / classes)) as tf.Scalar;
    });

  if (weighted) {
    loss.weight = (targets) =>
      untaped(() => tf.sum<tf.Scalar>((classWeights ? read(targets, classWeights.length).weights : counted(targets))!));
  }
  return loss;
}

function checkOptions({ ignoreIndex, classWeights, labelSmoothing = 0 }: CrossEntropyOptions): void {
  if (ignoreIndex !== undefined && !Number.isInteger(ignoreIndex)) {
    throw new RangeError(`crossEntropy: ignoreIndex must be an integer, not ${ignoreIndex}.`);
  }
  if (!(labelSmoothing >= 0 && labelSmoothing <= 1)) {
    throw new RangeError(`crossEntropy: labelSmoothing must be from 0 to 1, not ${labelSmoothing}.`);
  }
  if (classWeights && !(classWeights.every((w) => Number.isFinite(w) && w >= 0) && classWeights.some((w) => w > 0))) {
    throw new RangeError('crossEntropy: classWeights must be finite and not negative, and one must be above 0.');
  }
}

function countClasses(logits: tf.Tensor, labels: tf.Tensor, classWeights?: number[]): number {
  const classes = logits.shape.at(-1) ?? 0;
  if (classes < 2) {
    throw new Error(
      `crossEntropy needs two or more classes on the last axis, but the logits have shape [${logits.shape}]. ` +
        'For a single output use binaryCrossEntropy.',
    );
  }
  const expected = logits.shape.slice(0, -1);
  if (!sameLayout(expected, labels.shape)) {
    const oneHot = tf.util.arraysEqual(logits.shape, labels.shape)
      ? ' Turn one-hot labels into indices with argMax.'
      : '';
    throw new Error(
      `crossEntropy(logits, labels) needs class indices of shape [${expected}] for logits of shape [${logits.shape}], ` +
        `but got [${labels.shape}].${oneHot}`,
    );
  }
  if (classWeights && classWeights.length !== classes) {
    throw new Error(`crossEntropy has ${classWeights.length} classWeights, but the logits have ${classes} classes.`);
  }
  return classes;
}
