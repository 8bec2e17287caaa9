import * as tf from '@tensorflow/tfjs';
import { fused, untaped } from '../layers/ops/fused.ts';
import { isNative } from '../native/binding.ts';
import { nativeOp } from '../native/native-op.ts';

/** Log-softmax of rows, in ops that can be differentiated to any order. */
export function logProbabilities(logits: tf.Tensor): tf.Tensor {
  const shifted = tf.sub(
    logits,
    untaped(() => tf.max(logits, 1, true)),
  );
  return tf.sub(shifted, tf.log(tf.sum(tf.exp(shifted), 1, true)));
}

/** The negative log-probability of each row's label: their mean, or with `shares` their weighted sum. */
export function labelLoss(logits: tf.Tensor, labels: tf.Tensor, shares?: tf.Tensor): tf.Tensor {
  const [rows, classes] = logits.shape as [number, number];
  const reduce = (losses: tf.Tensor): tf.Tensor => (shares ? tf.sum(tf.mul(losses, shares)) : tf.mean(losses));

  // The fused op's gradient cannot be differentiated again.
  if (!isNative() || tf.engine().state.gradientDepth > 1) {
    // Selected, not multiplied: a class that is masked with -Infinity must not give NaN.
    const chosen = untaped(() => tf.cast(tf.oneHot(labels, classes), 'bool'));
    return tf.neg(reduce(tf.sum(tf.where(chosen, logProbabilities(logits), tf.zeros([rows, classes])), 1)));
  }
  return fused([logits], () => {
    const types = { T: { type: 'float32' }, Tlabels: { type: 'int32' } } as const;
    const [losses, slopes] = nativeOp('SparseSoftmaxCrossEntropyWithLogits', [logits, labels], types, 2);
    return {
      value: reduce(losses!),
      saved: shares ? [slopes!, tf.reshape(shares, [rows, 1])] : [slopes!],
      backward: (dy, [slope, share]) => [() => tf.mul(slope!, tf.mul(dy, share ?? 1 / rows))],
    };
  });
}
