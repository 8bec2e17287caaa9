import * as tf from '@tensorflow/tfjs';
import { fused } from './fused.ts';

interface ChannelNorm {
  /** How many runs of neighbouring channels share their statistics. */
  groups: number;
  epsilon: number;
  gamma: tf.Tensor;
  beta: tf.Tensor;
  /** Is given the mean and the biased variance, each `[samples, 1, channels]`. */
  observe?: (mean: tf.Tensor, variance: tf.Tensor) => void;
}

/**
 * Normalizes `[samples, places, channels]` over the places and each group of channels: group norm, or batch norm
 * with the batch as one sample. Large tensors are reduced over the places alone; groups are pooled on the small result.
 */
export function normalizeChannels(x: tf.Tensor, { groups, epsilon, gamma, beta, observe }: ChannelNorm): tf.Tensor {
  const [samples, places, channels] = x.shape as [number, number, number];
  const overPlaces = (values: tf.Tensor): tf.Tensor => tf.mean(values, 1, true);
  const overGroup = (values: tf.Tensor): tf.Tensor => {
    if (groups === channels) return values;
    const means = tf.mean(tf.reshape(values, [samples, groups, channels / groups]), 2, true);
    return tf.reshape(tf.mul(means, tf.ones([channels / groups])), values.shape);
  };

  return fused([x, gamma, beta], () => {
    const mean = overGroup(overPlaces(x));
    const deviations = tf.sub(x, mean);
    const variance = overGroup(overPlaces(tf.square(deviations)));
    const inverseSpread = tf.rsqrt(tf.add(variance, epsilon));
    observe?.(mean, variance);
    return {
      value: tf.add(tf.mul(deviations, tf.mul(inverseSpread, gamma)), beta),
      saved: [deviations, inverseSpread, gamma],
      backward(dy, [deviation, inverse, scale]) {
        const dShift = overPlaces(dy);
        const dScale = tf.tidy(() => tf.mul(overPlaces(tf.mul(dy, deviation!)), inverse!));
        const total = (means: tf.Tensor): tf.Tensor => tf.mul(tf.sum(means, [0, 1]), places);
        const dx = (): tf.Tensor => {
          const throughMean = tf.mul(overGroup(tf.mul(dShift, scale!)), inverse!);
          const throughVariance = tf.mul(overGroup(tf.mul(dScale, scale!)), tf.square(inverse!));
          const direct = tf.mul(dy, tf.mul(inverse!, scale!));
          return tf.sub(tf.sub(direct, tf.mul(deviation!, throughVariance)), throughMean);
        };
        return [dx, () => total(dScale), () => total(dShift)];
      },
    };
  });
}
