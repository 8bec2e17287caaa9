import * as tf from '@tensorflow/tfjs';
import { fused } from './fused.ts';

interface RowNorm {
  /** Whether each row's mean is taken off first: true for layer norm, false for RMS norm. */
  centered: boolean;
  epsilon: number;
  gamma?: tf.Tensor;
  beta?: tf.Tensor;
}

const rowMean = (x: tf.Tensor): tf.Tensor => tf.mean(x, 1, true);

/** Normalizes each row of a matrix, then scales and shifts each column. */
export function normalizeRows(x: tf.Tensor, { centered, epsilon, gamma, beta }: RowNorm): tf.Tensor {
  return fused([x, gamma, beta], () => {
    const deviations = centered ? tf.sub(x, rowMean(x)) : x;
    const inverseSpread = tf.rsqrt(tf.add(rowMean(tf.square(deviations)), epsilon));
    const normalized = tf.mul(deviations, inverseSpread);
    const scaled = gamma ? tf.mul(normalized, gamma) : normalized;
    return {
      value: beta ? tf.add(scaled, beta) : scaled,
      saved: gamma ? [normalized, inverseSpread, gamma] : [normalized, inverseSpread],
      backward: (dy, [unit, inverse, scale]) => [
        () => {
          const dUnit = scale ? tf.mul(dy, scale) : dy;
          const across = tf.sub(dUnit, tf.mul(unit!, rowMean(tf.mul(dUnit, unit!))));
          return tf.mul(centered ? tf.sub(across, rowMean(dUnit)) : across, inverse!);
        },
        () => tf.sum(tf.mul(dy, unit!), 0),
        () => tf.sum(dy, 0),
      ],
    };
  });
}
