import * as tf from '@tensorflow/tfjs';
import { recording } from './recording.ts';

/**
 * Makes "live" scalars, such as a learning rate: `read` is called on every step, even if the calling code is skipped.
 */
export function liveNumbers(read: () => readonly number[]): tf.Scalar[] {
  const fed = recording()?.live({ dtype: 'float32', shape: [] }, () => read().map((value) => Float32Array.of(value)));
  return (fed as tf.Scalar[] | undefined) ?? read().map((value) => tf.scalar(value));
}

/**
 * Makes the key of a random draw as a live feed, so that a skipped dropout layer still draws a new mask on each step.
 */
export function liveKey(read: () => readonly [number, number]): tf.Tensor {
  const elements = (): Int32Array => Int32Array.from(read());
  return recording()?.live({ dtype: 'int32', shape: [2] }, () => [elements()])[0] ?? tf.tensor1d(elements());
}

/** Calls `count(1)` on every step, even if the calling code is skipped, and `count(-1)` if that step then fails. */
export function countCall(count: (by: 1 | -1) => void): void {
  liveNumbers(() => {
    count(1);
    recording()?.undo.push(() => count(-1));
    return [];
  });
}
