import * as tf from '@tensorflow/tfjs';
import { graphOps, withGradient } from './graph-op.ts';

type T = tf.Tensor;

/** `x · Φ(x)`, with the exact normal distribution function. */
export function gelu(x: T): T {
  return tf.tidy(
    () =>
      withGradient('gelu', [tf.cast(x, 'float32')], {}, ([dy], { inputs, outputs }) =>
        graphOps('geluGrad', [dy!, inputs[0]!, outputs[1]!]),
      )[0]!,
  );
}

export interface RowNorm {
  /** Whether each row's mean is taken off first: true for layer norm, false for RMS norm. */
  centered: boolean;
  epsilon: number;
  gamma?: T | undefined;
  beta?: T | undefined;
}

/** Normalizes each row of a matrix, then scales and shifts each column. */
export function normalizeRows(x: T, { gamma = tf.ones([x.shape[1]!]), beta, ...settings }: RowNorm): T {
  return withGradient('rowNorm', beta ? [x, gamma, beta] : [x, gamma], settings, ([dy], { inputs, outputs, attrs }) =>
    graphOps('rowNormGrad', [dy!, outputs[1]!, outputs[2]!, inputs[1]!], attrs),
  )[0]!;
}

export interface ChannelNorm {
  /** How many runs of neighbouring channels share their statistics. */
  groups: number;
  epsilon: number;
  gamma: T;
  beta: T;
}

/** Normalizes `[samples, places, channels]` over the places and each group of channels. */
export function normalizeChannels(x: T, { gamma, beta, ...settings }: ChannelNorm): [y: T, mean: T, variance: T] {
  const [y, , , mean, variance] = withGradient(
    'channelNorm',
    [x, gamma, beta],
    settings,
    ([dy], { inputs, outputs, attrs }) =>
      graphOps('channelNormGrad', [dy!, outputs[1]!, outputs[2]!, inputs[1]!], attrs),
  );
  return [y!, mean!, variance!];
}
