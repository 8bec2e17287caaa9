import * as tf from '@tensorflow/tfjs';
import { graphOp } from '@x/tfjs-patches/internal';
import { skippable } from '../compile/skipping/region.ts';
import type { Gradients } from '../models/objective.ts';

/** Scales all gradients by one factor so that their global L2 norm is at most `limit`, as PyTorch does. */
export function clipByNorm(gradients: Gradients, limit: number): { gradients: Gradients; norm: tf.Scalar } {
  const [norm, ...clipped] = skippable([clipByNorm, limit], [...gradients.values()], (all) => {
    const total = tf.sqrt(tf.addN(all.map((gradient) => graphOp('sumOfSquares', [gradient]))));
    if (limit === Infinity) return [total, ...all];
    const factor = tf.minimum(tf.div(limit, tf.add(total, 1e-6)), 1);
    return [total, ...all.map((gradient) => tf.mul(gradient, factor))];
  });
  return { gradients: renamed(gradients, clipped), norm: norm as tf.Scalar };
}

export function clipByValue(gradients: Gradients, limit: number): Gradients {
  const clip = (all: tf.Tensor[]): tf.Tensor[] => all.map((gradient) => tf.clipByValue(gradient, -limit, limit));
  return renamed(gradients, skippable([clipByValue, limit], [...gradients.values()], clip));
}

const renamed = (gradients: Gradients, values: tf.Tensor[]): Gradients =>
  new Map([...gradients.keys()].map((name, index) => [name, values[index]!]));
