import * as tf from '@tensorflow/tfjs';
import { untaped, withGradient } from '@x/tfjs-patches/internal';

/** Computes the log-softmax of each row, with ops that can be differentiated to any order. */
export function logProbabilities(logits: tf.Tensor): tf.Tensor {
  const shifted = tf.sub(
    logits,
    untaped(() => tf.max(logits, 1, true)),
  );
  return tf.sub(shifted, tf.log(tf.sum(tf.exp(shifted), 1, true)));
}

/** The negative log-probability of each row's label: their mean, or with `shares` their weighted sum. */
export function labelLoss(logits: tf.Tensor, labels: tf.Tensor, shares?: tf.Tensor): tf.Tensor {
  // A row of weight 0 gets the label -1, so the op skips it. A language model then need not compute that row's logits.
  const counted = shares ? untaped(() => tf.where(tf.greater(shares, 0), labels, tf.scalar(-1, 'int32'))) : labels;
  const [losses] = withGradient('crossEntropy', [logits, counted], {}, ([dy], { outputs }) => [
    tf.mul(outputs[1]!, tf.expandDims(dy!, 1)),
  ]);
  return shares ? tf.sum(tf.mul(losses!, shares)) : tf.mean(losses!);
}
