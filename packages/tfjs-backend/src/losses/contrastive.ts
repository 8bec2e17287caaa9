import * as tf from '@tensorflow/tfjs';
import { getWorldSize } from '@x/distributed';
import { checkOptionNames } from '@x/options';
import { labelLoss } from './label-loss.ts';
import { isAccumulating } from './loss-calls.ts';

/** The options of `contrastiveLoss`. */
export interface ContrastiveLossOptions {
  /** What the similarities are divided by. 0.05 by default. */
  temperature?: number;
  /** How two embeddings are compared. `'cosine'` by default. */
  similarity?: 'cosine' | 'dot';
  /** Whether each passage must also find its query, as in CLIP. False by default. */
  symmetric?: boolean;
}

const NAME = 'contrastiveLoss';

const unitRows = (rows: tf.Tensor): tf.Tensor =>
  tf.mul(rows, tf.rsqrt(tf.maximum(tf.sum(tf.square(rows), 1, true), 1e-24)));

/**
 * Cross-entropy with in-batch negatives (InfoNCE): query `i` must pick passage `i` out of all the batch's passages.
 * Both are embeddings `[rows, size]`. Passages beyond the number of queries are further negatives.
 */
export function contrastiveLoss(
  options: ContrastiveLossOptions = {},
): (queries: tf.Tensor, passages: tf.Tensor) => tf.Scalar {
  checkOptionNames(NAME, options, ['temperature', 'similarity', 'symmetric']);
  const { temperature = 0.05, similarity = 'cosine', symmetric = false } = options;
  if (!(temperature > 0 && temperature < Infinity))
    throw new RangeError(`${NAME}: temperature must be above 0, not ${temperature}.`);
  if (similarity !== 'cosine' && similarity !== 'dot')
    throw new RangeError(`${NAME}: similarity must be 'cosine' or 'dot', not '${similarity}'.`);

  return (queries, passages) => {
    checkWholeBatch();
    checkShapes(queries, passages);
    return tf.tidy(() => {
      const [rows] = queries.shape as [number];
      const [q, p] = similarity === 'cosine' ? [unitRows(queries), unitRows(passages)] : [queries, passages];
      const scores = tf.div(tf.matMul(q, p, false, true), temperature);
      const labels = tf.range(0, rows, 1, 'int32');
      const loss = labelLoss(scores, labels);
      if (!symmetric) return loss as tf.Scalar;
      return tf.div<tf.Scalar>(
        tf.add(loss, labelLoss(tf.transpose(tf.slice(scores, [0, 0], [rows, rows])), labels)),
        2,
      );
    });
  };
}

function checkWholeBatch(): void {
  if (getWorldSize() === 1 && !isAccumulating()) return;
  throw new Error(
    `${NAME} takes its negatives from the whole batch, so with accumulate or several ranks each query would meet ` +
      'only some of them. Train in one process without accumulate, and raise the batch size instead.',
  );
}

function checkShapes(queries: tf.Tensor, passages: tf.Tensor): void {
  const [q, p] = [queries?.shape, passages?.shape];
  if (q?.length === 2 && p?.length === 2 && q[1] === p[1] && q[0]! <= p[0]!) return;
  throw new TypeError(
    `${NAME} takes two tensors of embeddings, [queries, size] and [at least as many passages, size], not [${q}] and [${p}].`,
  );
}
