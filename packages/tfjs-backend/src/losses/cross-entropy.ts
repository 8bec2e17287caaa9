import * as tf from '@tensorflow/tfjs';
import { asFloat, reshaped, untaped } from '@x/tfjs-patches/internal';
import { areSoftTargets, asDistributions, expectation, logSoftmax } from './class-targets.ts';
import { checkLossOptions, defineLoss, LEAST_WEIGHT, reduce } from './define-loss.ts';
import { labelLoss, logProbabilities } from './label-loss.ts';
import type { Loss, LossOf, LossOptions, Reduction } from './loss.ts';
import { alignedWeights } from './sample-weights.ts';
import { classIndices } from './targets.ts';

/** The options of `crossEntropy`. */
export interface CrossEntropyOptions<Kind extends Reduction = 'mean'> extends LossOptions<Kind> {
  /** A label that counts for nothing, such as padding. None by default. */
  ignoreIndex?: number;
  /** One weight for each class. The mean is over the weights of the batch's labels. */
  classWeights?: readonly number[];
  /** The share of each label's probability that is spread over all classes, from 0 (the default) to 1. */
  labelSmoothing?: number;
}

const NAME = 'crossEntropy';

/** Cross-entropy of logits `[..., classes]` and labels `[...]` or `[..., 1]`, or probabilities `[..., classes]`. */
export function crossEntropy<Kind extends Reduction = 'mean'>(options: CrossEntropyOptions<Kind> = {}): LossOf<Kind> {
  checkLossOptions(NAME, options, ['ignoreIndex', 'classWeights', 'labelSmoothing']);
  checkOptions(options);
  const { ignoreIndex, labelSmoothing = 0 } = options;
  const classWeights = options.classWeights && [...options.classWeights];

  /** Gives each label's weight from `ignoreIndex` and the sample weights, or undefined if all labels count alike. */
  function counted(labels: tf.Tensor, sampleWeight: tf.Tensor | undefined): tf.Tensor | undefined {
    const kept = ignoreIndex === undefined ? undefined : tf.cast(tf.notEqual(asFloat(labels), ignoreIndex), 'float32');
    return sampleWeight ? tf.mul(alignedWeights(sampleWeight, labels.shape), kept ?? tf.ones(labels.shape)) : kept;
  }

  /**
   * Flattens the labels and turns ignored ones into class 0. `kept` is each row's weight from `counted`, and `weights`
   * is that times the class weight.
   */
  function read(targets: tf.Tensor, classes: number, sampleWeight: tf.Tensor | undefined): Labels {
    const flat = reshaped(targets, [targets.size]);
    const shaped = counted(targets, sampleWeight);
    const kept = shaped && reshaped(shaped, [targets.size]);
    const labels = untaped(() =>
      classIndices(NAME, kept ? tf.where(tf.greater(kept, 0), asFloat(flat), tf.zerosLike(kept)) : flat, classes),
    );
    if (!classWeights) return { labels, kept, weights: kept };
    const weights = untaped(() => tf.gather(tf.tensor1d(classWeights), labels));
    return { labels, kept, weights: kept ? tf.mul(weights, kept) : weights };
  }

  /** Computes the mean loss straight from integer labels, which avoids making one-hot rows. */
  function meanOfLabels(predictions: tf.Tensor, targets: tf.Tensor, sampleWeight: tf.Tensor | undefined): tf.Tensor {
    const classes = predictions.shape.at(-1)!;
    const logits = reshaped(predictions, [targets.size, classes]);
    const { labels, kept, weights } = read(targets, classes, sampleWeight);
    const total = weights && tf.maximum(tf.sum(weights), LEAST_WEIGHT);
    const hard = labelLoss(logits, labels, weights && tf.div(weights, total!));
    if (labelSmoothing === 0) return hard;

    const logs = logProbabilities(logits);
    const perRow = tf.sum(classWeights ? tf.mul(logs, tf.tensor1d(classWeights)) : logs, 1);
    const sum = tf.sum(kept ? tf.mul(perRow, kept) : perRow);
    const spread = total ? tf.mul(sum, tf.div(tf.step(tf.sum(weights)), total)) : tf.div(sum, targets.size);
    return tf.sub(tf.mul(hard, 1 - labelSmoothing), tf.mul(spread, labelSmoothing / classes));
  }

  function compute(
    logits: tf.Tensor,
    targets: tf.Tensor,
    sampleWeight: tf.Tensor | undefined,
    reduction: Reduction,
  ): tf.Tensor {
    const isSoft = areSoftTargets(NAME, logits, targets);
    const classes = logits.shape.at(-1)!;
    const shape = logits.shape.slice(0, -1);
    if (classWeights && classWeights.length !== classes) {
      throw new Error(`${NAME} has ${classWeights.length} classWeights, but the logits have ${classes} classes.`);
    }
    if (!isSoft && reduction === 'mean') return meanOfLabels(logits, targets, sampleWeight);
    const weights = isSoft
      ? sampleWeight && alignedWeights(sampleWeight, shape)
      : counted(reshaped(targets, shape), sampleWeight);
    let shares = asDistributions(NAME, logits, targets, weights);
    if (labelSmoothing > 0) shares = tf.add(tf.mul(shares, 1 - labelSmoothing), labelSmoothing / classes);
    if (classWeights) shares = tf.mul(shares, tf.tensor1d(classWeights));
    return reduce(tf.neg(expectation(shares, logSoftmax(logits))), weights, reduction);
  }

  // As in PyTorch, class weights do not enter the mean's denominator if the targets are probabilities.
  const weight: Loss['weight'] = (targets, sampleWeight, logits) =>
    untaped(() => {
      if (logits && areSoftTargets(NAME, logits, targets)) {
        const rows = tf.ones(targets.shape.slice(0, -1));
        return tf.sum(sampleWeight ? tf.mul(rows, alignedWeights(sampleWeight, rows.shape)) : rows);
      }
      return tf.sum<tf.Scalar>(
        (classWeights ? read(targets, classWeights.length, sampleWeight).weights : counted(targets, sampleWeight))!,
      );
    });
  const isWeighted = ignoreIndex !== undefined || classWeights !== undefined;
  return defineLoss(options, {
    name: NAME,
    activation: 'softmax',
    ignoreIndex,
    compute,
    weight: isWeighted ? weight : undefined,
  });
}

interface Labels {
  labels: tf.Tensor;
  kept?: tf.Tensor;
  weights?: tf.Tensor;
}

function checkOptions({ ignoreIndex, classWeights, labelSmoothing = 0 }: CrossEntropyOptions<Reduction>): void {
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
