import * as tf from '@tensorflow/tfjs';
import { recording } from './recording.ts';

/** Scalars that are read on every call, also where the code that asked for them is skipped. */
export function liveNumbers(read: () => readonly number[]): tf.Scalar[] {
  const fed = recording()?.live({ dtype: 'float32', shape: [] }, () => read().map((value) => Float32Array.of(value)));
  return (fed as tf.Scalar[] | undefined) ?? read().map((value) => tf.scalar(value));
}

/** The same for the key of a random draw. */
export function liveKey(read: () => readonly [number, number]): tf.Tensor {
  const elements = (): Int32Array => Int32Array.from(read());
  return recording()?.live({ dtype: 'int32', shape: [2] }, () => [elements()])[0] ?? tf.tensor1d(elements());
}

/** Counts a call, also where the code is skipped, and takes that back if the graph then fails. */
export function countCall(count: (by: 1 | -1) => void): void {
  liveNumbers(() => {
    count(1);
    recording()?.undo.push(() => count(-1));
    return [];
  });
}
