import * as tf from '@tensorflow/tfjs';
import { dropout } from '../../random/dropout.ts';
import { untaped } from './fused.ts';
import { asFloat } from './shapes.ts';

/** Added to the score of a hidden key. The future is hidden more deeply, so a query that sees only padding never sees it. */
const PADDING = -1e9;
const FUTURE = -1e30;

interface Attention {
  causal: boolean;
  /** `[batch, keys]`, zero at padding. */
  mask?: tf.Tensor;
  dropoutRate: number;
}

/** Scaled dot-product attention over tensors of shape `[batch, heads, time, width]`. */
export function attend(query: tf.Tensor, key: tf.Tensor, value: tf.Tensor, options: Attention): tf.Tensor {
  const [batch, , keys, width] = key.shape as [number, number, number, number];
  let scores = tf.matMul(tf.mul(query, width ** -0.5), key, false, true);
  const hidden = untaped(() => hiddenKeys(batch, keys, options));
  if (hidden) scores = tf.add(scores, hidden);
  const weights = tf.softmax(scores);
  return tf.matMul(options.dropoutRate > 0 ? dropout(weights, options.dropoutRate) : weights, value);
}

/** Both masks as one small tensor, so that the scores are passed over once. */
function hiddenKeys(batch: number, keys: number, { causal, mask }: Attention): tf.Tensor | undefined {
  const penalty = (condition: tf.Tensor, amount: number): tf.Tensor => tf.mul(asFloat(condition), amount);
  const padding = mask && penalty(tf.equal(tf.reshape(asFloat(mask), [batch, 1, 1, keys]), 0), PADDING);
  if (!causal) return padding;
  const positions = tf.tensor1d(Float32Array.from({ length: keys }, (_, position) => position));
  const future = penalty(tf.greater(positions, tf.reshape(positions, [keys, 1])), FUTURE);
  return padding ? tf.add(future, padding) : future;
}
