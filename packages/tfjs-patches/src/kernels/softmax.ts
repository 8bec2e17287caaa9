import * as tf from '@tensorflow/tfjs';
import { graphOp } from '../graph-ops/graph-op.ts';
import { gradient, kernel, type Family } from './family.ts';

/** Both kernels work along the last axis. */
export const softmax: Family = {
  gradients: [
    gradient(tf.Softmax, ['y'], (dy, { y }) => ({
      logits: () => tf.mul(tf.sub(dy, tf.sum(tf.mul(dy, y), -1, true)), y),
    })),
    gradient(tf.LogSoftmax, ['y'], (dy, { y }) => ({
      logits: () => tf.sub(dy, tf.mul(tf.exp(y), tf.sum(dy, -1, true))),
    })),
  ],
  kernels: [
    kernel<'logits'>(tf.Softmax, ({ logits }) => graphOp('softmax', [logits]), 'executor'),
    kernel<'logits'>(tf.LogSoftmax, ({ logits }) => graphOp('logSoftmax', [logits]), 'executor'),
    kernel<'logits'>(
      tf.LogSoftmax,
      ({ logits }) => {
        const shifted = tf.sub(logits, tf.max(logits, -1, true));
        return tf.sub(shifted, tf.log(tf.sum(tf.exp(shifted), -1, true)));
      },
      'cpu',
    ),
  ],
};
