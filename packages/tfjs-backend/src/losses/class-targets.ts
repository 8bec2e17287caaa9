import * as tf from '@tensorflow/tfjs';
import { asFloat, reshaped, untaped } from '@x/tfjs-patches/internal';
import { checked } from './checked.ts';
import { logProbabilities } from './label-loss.ts';
import { withoutUnweighted } from './sample-weights.ts';
import { classIndices, sameLayout, within } from './targets.ts';

/** Whether the targets are rows of probabilities, as against labels. Throws if they are neither. */
export function areSoftTargets(loss: string, logits: tf.Tensor, targets: tf.Tensor): boolean {
  if ((logits.shape.at(-1) ?? 0) < 2) {
    throw new Error(
      `${loss} needs two or more classes on the last axis, but the logits have shape [${logits.shape}]. ` +
        `For a single output use ${loss === 'focalLoss' ? 'binaryFocalLoss' : 'binaryCrossEntropy'}.`,
    );
  }
  const expected = logits.shape.slice(0, -1);
  if (tf.util.arraysEqual(logits.shape, targets.shape)) return true;
  if (sameLayout(expected, targets.shape)) return false;
  throw new Error(
    `${loss}(logits, labels) needs class indices of shape [${expected}] for logits of shape [${logits.shape}], ` +
      `or probabilities of that shape, but got [${targets.shape}].`,
  );
}

/** Checks that the targets are rows of probabilities. Their gradient is kept, since a model may have made them. */
export function distributions(loss: string, targets: tf.Tensor): tf.Tensor {
  const message =
    `${loss} got targets of the logits' shape that are neither one-hot nor probabilities. ` +
    'Take the softmax of logits; for several labels at once, use binaryCrossEntropy';
  const zero = untaped(() => {
    const sums = tf.sum(asFloat(targets), -1);
    return tf.mul(tf.sum(checked(sums, tf.minimum(sums, 1.01), message)), 0);
  });
  return tf.add(within(asFloat(targets), 1, message), zero);
}

/** Turns targets into probabilities of the logits' shape. Labels become one-hot rows. */
export function asDistributions(loss: string, logits: tf.Tensor, targets: tf.Tensor, weights?: tf.Tensor): tf.Tensor {
  if (areSoftTargets(loss, logits, targets)) return distributions(loss, withoutUnweighted(asFloat(targets), weights));
  const classes = logits.shape.at(-1)!;
  return untaped(() => {
    const labels = withoutUnweighted(reshaped(asFloat(targets), logits.shape.slice(0, -1)), weights);
    const indices = classIndices(loss, reshaped(labels, [labels.size]), classes);
    return reshaped(tf.oneHot(indices, classes, 1, 0, 'float32'), logits.shape);
  });
}

export function logSoftmax(logits: tf.Tensor): tf.Tensor {
  const classes = logits.shape.at(-1)!;
  return reshaped(logProbabilities(reshaped(logits, [logits.size / classes, classes])), logits.shape);
}

/** Sums `shares` times `values` over the last axis. A share of 0 adds nothing, even if its value is -Infinity. */
export function expectation(shares: tf.Tensor, values: tf.Tensor): tf.Tensor {
  return tf.sum(tf.mul(shares, tf.where(tf.greater(shares, 0), values, tf.zerosLike(shares))), -1);
}
