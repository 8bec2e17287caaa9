import type * as tf from '@tensorflow/tfjs';
import type { NdArray } from '@x/collections';

const PRIMES = [0x9e3779b1, 0x85ebca77, 0xc2b2ae3d, 0x27d4eb2f];

/**
 * 128 bits that stand for a variable's shape and values. They tell another base from the right one, and are no defence
 * against forgery. Checkpoints hold them, so they must never change.
 */
export function hashVariable(variable: tf.Variable): NdArray<Int32Array> {
  const values = variable.dataSync();
  const words =
    values.BYTES_PER_ELEMENT === 4
      ? new Int32Array(values.buffer, values.byteOffset, values.length)
      : Int32Array.from(values);
  const data = Int32Array.from(PRIMES, (prime) =>
    fold(words, prime, fold(Int32Array.from(variable.shape), prime, prime)),
  );
  return { data, shape: [data.length] };
}

function fold(words: Int32Array, prime: number, start: number): number {
  let state = start | 0;
  for (let index = 0; index < words.length; index++) {
    state = Math.imul(state ^ words[index]!, prime);
    state ^= state >>> 15;
  }
  return state;
}
