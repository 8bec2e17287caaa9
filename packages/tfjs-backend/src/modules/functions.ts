import * as tf from '@tensorflow/tfjs';
import { checkOptionsObject } from '@x/options';
import { gelu as exactGelu } from '@x/tfjs-patches/internal';
import { attend } from '../layers/attend.ts';

/** `x · Φ(x)`, with the exact normal distribution function, or with GPT-2's approximation of it. */
export function gelu(x: tf.Tensor, options: { approximate?: boolean } = {}): tf.Tensor {
  checkOptionsObject('gelu', options, ['approximate']);
  if (!options.approximate) return exactGelu(x);
  return tf.tidy(() => {
    // Half of 1 + tanh(u) is sigmoid(2u).
    const twice = 2 * Math.sqrt(2 / Math.PI);
    return tf.mul(x, tf.sigmoid(tf.mul(x, tf.add(tf.mul(tf.square(x), 0.044715 * twice), twice))));
  });
}

/** `x · sigmoid(x)`, also called swish. */
export function silu(x: tf.Tensor): tf.Tensor {
  return tf.tidy(() => tf.mul(x, tf.sigmoid(x)));
}

/** The options of `attention`. */
export interface AttentionOptions {
  /** Hides the keys that come after a query. */
  causal?: boolean;
  /** `[batch, keys]` or `[batch, queries, keys]`, and zero where a key is hidden. */
  mask?: tf.Tensor | undefined;
  /** The share of the attention weights to drop. Pass 0 outside training. */
  dropout?: number;
  /** What the scores are multiplied by. Default `1 / √width`. */
  scale?: number | undefined;
}

/** Scaled dot-product attention over `[batch, heads, time, width]`. Queries may have more heads than keys. */
export function attention(
  query: tf.Tensor,
  key: tf.Tensor,
  value: tf.Tensor,
  options: AttentionOptions = {},
): tf.Tensor {
  checkOptionsObject('attention', options, ['causal', 'mask', 'dropout', 'scale']);
  const { causal, mask, dropout, scale } = options;
  if ([query, key, value].some(({ rank }) => rank !== 4)) {
    throw new RangeError(`attention takes [batch, heads, time, width], not [${query.shape}] and [${key.shape}].`);
  }
  return tf.tidy(() => attend(query, key, value, { causal, masks: mask ? [mask] : [], dropoutRate: dropout, scale }));
}
