import * as tf from '@tensorflow/tfjs';
import { asFloat, dropoutMask, graphOps, untaped, withGradient } from '@x/tfjs-patches';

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
  const [batch, , keys] = key.shape as [number, number, number];
  const penalty = untaped(() => hiddenKeys(batch, keys, options));
  const mask = options.dropoutRate > 0 ? dropoutMask(query.shape.with(-1, keys), options.dropoutRate) : undefined;
  const inputs = [query, key, value, penalty, mask].filter((input) => input !== undefined);
  return withGradient(
    'attention',
    inputs,
    { penalized: Boolean(penalty), dropped: Boolean(mask) },
    (dy, { inputs, outputs, attrs }) =>
      graphOps('attentionGrad', [...dy, ...outputs, ...inputs.slice(0, 3), ...(attrs.dropped ? inputs.slice(-1) : [])]),
  )[0]!;
}

/** Both masks as one small tensor, so that the scores are passed over once. */
function hiddenKeys(batch: number, keys: number, { causal, mask }: Attention): tf.Tensor | undefined {
  const penalty = (condition: tf.Tensor, amount: number): tf.Tensor => tf.mul(asFloat(condition), amount);
  const padding = mask && penalty(tf.equal(tf.reshape(asFloat(mask), [batch, 1, 1, keys]), 0), PADDING);
  if (!causal) return padding;
  const positions = tf.range(0, keys);
  const future = penalty(tf.greater(positions, tf.reshape(positions, [keys, 1])), FUTURE);
  return padding ? tf.add(future, padding) : future;
}
