import * as tf from '@tensorflow/tfjs';
import { asFloat, reshaped } from '@x/tfjs-patches/internal';
import { within } from './targets.ts';

const LARGEST_FLOAT = 3e38;

/**
 * Checks that the sample weights have the leading axes of `shape`, and adds axes of size 1 so that they broadcast to
 * it.
 */
export function alignedWeights(weights: tf.Tensor, shape: readonly number[]): tf.Tensor {
  const axes = weights.shape.slice(0, weights.shape.findLastIndex((size) => size !== 1) + 1 || 1);
  if (axes.length === 0 || !axes.every((size, axis) => size === shape[axis])) {
    throw new Error(
      `sampleWeight has shape [${weights.shape}], which does not fit losses of shape [${shape}]. ` +
        'Give one weight for each sample, or for each position.',
    );
  }
  const checked = within(asFloat(weights), LARGEST_FLOAT, 'sampleWeight must be finite and not negative');
  return reshaped(
    checked,
    shape.map((_, axis) => axes[axis] ?? 1),
  );
}

/** Sets values to 0 where their weight is 0, so that a target there may be padding or NaN without spoiling the loss. */
export function withoutUnweighted(values: tf.Tensor, weights: tf.Tensor | undefined): tf.Tensor {
  if (!weights) return values;
  const aligned = reshaped(
    weights,
    values.shape.map((_, axis) => weights.shape[axis] ?? 1),
  );
  const zeros = tf.zeros(values.shape, values.dtype);
  return tf.where(tf.greater(tf.add(aligned, asFloat(zeros)), 0), values, zeros);
}
