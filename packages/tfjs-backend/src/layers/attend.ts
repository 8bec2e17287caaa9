import * as tf from '@tensorflow/tfjs';
import { asFloat, dropoutMask, graphOps, untaped, withGradient } from '@x/tfjs-patches/internal';

/** Added to the score of a hidden key. The future is hidden more deeply, so a query that sees only padding never sees it. */
const PADDING = -1e9;
const FUTURE = -1e30;

/** The options of `attend`. */
export interface AttendOptions {
  /** Whether the query at each place sees only the keys up to the same place. */
  causal?: boolean | undefined;
  /** Each is `[batch, keys]` or `[batch, queries, keys]`, and zero where a key is hidden. */
  masks?: tf.Tensor[];
  /** It is added to the scores, to which it broadcasts, and has no gradient. */
  penalty?: tf.Tensor | undefined;
  /** The factor on the scores. Default 1 / √width. */
  scale?: number;
  dropoutRate?: number | undefined;
}

/** Scaled dot-product attention over `[batch, heads, time, width]`. Runs of neighbouring heads may share a key and a value. */
export function attend(query: tf.Tensor, key: tf.Tensor, value: tf.Tensor, options: AttendOptions = {}): tf.Tensor {
  const keys = key.shape.at(-2)!;
  if (options.scale !== undefined) query = tf.mul(query, options.scale * Math.sqrt(query.shape.at(-1)!));
  if (query.rank === 4 && key.shape[1] !== query.shape[1]) {
    const group = query.shape[1]! / key.shape[1]!;
    const repeat = (x: tf.Tensor): tf.Tensor =>
      tf.reshape(tf.tile(tf.expandDims(x, 2), [1, 1, group, 1, 1]), x.shape.with(1, query.shape[1]!));
    [key, value] = [repeat(key), repeat(value)];
  }
  const penalty = untaped(() => {
    const hidden = hiddenKeys(query.shape.at(-2)!, keys, options);
    return hidden && options.penalty ? tf.add(hidden, options.penalty) : (hidden ?? options.penalty);
  });
  const mask = options.dropoutRate ? dropoutMask(query.shape.with(-1, keys), options.dropoutRate) : undefined;
  const inputs = [query, key, value, penalty, mask].filter((input) => input !== undefined);
  return withGradient(
    'attention',
    inputs,
    { penalized: Boolean(penalty), dropped: Boolean(mask) },
    (dy, { inputs, outputs, attrs }) =>
      graphOps('attentionGrad', [...dy, ...outputs, ...inputs.slice(0, 3), ...(attrs.dropped ? inputs.slice(-1) : [])]),
  )[0]!;
}

/** All masks as one small tensor, so that the scores are passed over once. */
function hiddenKeys(queries: number, keys: number, { causal, masks = [] }: AttendOptions): tf.Tensor | undefined {
  const penalty = (condition: tf.Tensor, amount: number): tf.Tensor => tf.mul(asFloat(condition), amount);
  const hidden = masks.map((mask) =>
    tf.equal(tf.reshape(asFloat(mask), [mask.shape[0]!, 1, mask.rank > 2 ? queries : 1, keys]), 0),
  );
  const padding =
    hidden.length > 0
      ? penalty(
          hidden.reduce((a, b) => tf.logicalOr(a, b)),
          PADDING,
        )
      : undefined;
  if (!causal) return padding;
  const future = penalty(tf.greater(tf.range(0, keys), tf.reshape(tf.range(0, queries), [queries, 1])), FUTURE);
  return padding ? tf.add(future, padding) : future;
}
