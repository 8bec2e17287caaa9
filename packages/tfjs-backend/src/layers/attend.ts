import * as tf from '@tensorflow/tfjs';
import { asFloat, dropoutMask, graphOps, untaped, withGradient } from '@x/tfjs-patches/internal';

/** This is added to the score of a masked key, so that the softmax gives that key no weight. */
const PADDING = -1e9;

/** The options of `attend`. */
export interface AttendOptions {
  /** Whether the query at each place sees only the keys up to the same place. */
  causal?: boolean | undefined;
  /** Masks of shape `[batch, keys]` or `[batch, queries, keys]`, which are zero where a key is hidden. */
  masks?: tf.Tensor[];
  /** A bias that is broadcast and added to the scores. No gradient flows into it. */
  penalty?: tf.Tensor | undefined;
  /** The factor on the scores. Default 1 / √width. */
  scale?: number;
  dropoutRate?: number | undefined;
}

/**
 * Computes scaled dot-product attention over `[batch, heads, time, width]`. Keys and values may have fewer heads than
 * queries, as in grouped-query attention.
 */
export function attend(query: tf.Tensor, key: tf.Tensor, value: tf.Tensor, options: AttendOptions = {}): tf.Tensor {
  const { causal = false, scale = query.shape.at(-1)! ** -0.5, dropoutRate } = options;
  const scores = query.shape.with(-1, key.shape.at(-2)!);
  const penalty = untaped(() => penaltyOf(scores, options));
  const mask = dropoutRate ? dropoutMask(scores, dropoutRate) : undefined;
  const inputs = [query, key, value, penalty, mask].filter((input) => input !== undefined);
  const attrs = { scale, causal, penalized: Boolean(penalty), dropped: Boolean(mask) };
  const isGrouped = query.rank === 4 && key.shape[1]! > 1 && key.shape[1]! < query.shape[1]!;
  const [y] = withGradient(
    'attention',
    isGrouped ? inputs.map((input) => inGroups(input, key.shape[1]!)) : inputs,
    attrs,
    (dy, forward) => graphOps('attentionGrad', [...dy, ...forward.inputs], forward.attrs),
  );
  return isGrouped ? tf.reshape(y!, query.shape.with(-1, value.shape.at(-1)!)) : y!;
}

/** Splits the axis of the heads in two, so that a key broadcasts over the heads of its group. */
function inGroups(x: tf.Tensor, groups: number): tf.Tensor {
  const heads = x.shape.at(-3);
  return heads === undefined
    ? x
    : tf.reshape(x, x.shape.toSpliced(-3, 1, ...(heads === 1 ? [1, 1] : [groups, heads / groups])));
}

/** Combines all masks and the penalty into one small tensor, so that the much larger scores need only one addition. */
function penaltyOf(scores: number[], { masks = [], penalty }: AttendOptions): tf.Tensor | undefined {
  if (masks.length === 0) return penalty;
  const [queries, keys] = scores.slice(-2) as [number, number];
  const isHidden = masks
    .map((mask) => tf.equal(tf.reshape(asFloat(mask), [mask.shape[0]!, 1, mask.rank > 2 ? queries : 1, keys]), 0))
    .reduce((a, b) => tf.logicalOr(a, b));
  const padding = tf.mul(asFloat(isHidden), PADDING);
  return penalty ? tf.add(padding, penalty) : padding;
}
