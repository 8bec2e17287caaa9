import type * as tf from '@tensorflow/tfjs';
import { newerElements } from '../compile/running/buffers.ts';
import { hash } from '../random/stream.ts';

/** Only this many elements of each weight are hashed, which avoids copying whole weights out of the executor. */
const SAMPLED = 64;

/** Derives an id for a model's random stream from the signs of its initial weights, which rounding does not change. */
export function nameOfWeights(variables: Iterable<tf.Variable>): number {
  const sample = (variable: tf.Variable): number[] =>
    variable.dtype === 'float32'
      ? [...(newerElements(variable, SAMPLED) ?? variable.dataSync()).subarray(0, SAMPLED)]
      : [];
  return hash(
    [...variables].flatMap((variable) => [...variable.shape, ...sample(variable).map((value) => Number(value > 0))]),
  )[0];
}
