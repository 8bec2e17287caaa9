import type * as tf from '@tensorflow/tfjs';
import type { NdArray } from '@x/collections';
import { newerElements } from '../compile/running/buffers.ts';

const PRIMES = Int32Array.of(0x9e3779b1, 0x85ebca77, 0xc2b2ae3d, 0x27d4eb2f);

/**
 * 128 bits that stand for a variable's shape and values. They tell another base from the right one, and are no defence
 * against forgery. Checkpoints hold them, so they must never change.
 */
export function hashVariable(variable: tf.Variable): NdArray<Int32Array> {
  // `dataSync` would leave tfjs a second copy of a weight that the executor holds.
  const values = newerElements(variable) ?? variable.dataSync();
  const words =
    values.BYTES_PER_ELEMENT === 4
      ? new Int32Array(values.buffer, values.byteOffset, values.length)
      : Int32Array.from(values);
  const data = fold(words, fold(Int32Array.from(variable.shape), PRIMES));
  return { data, shape: [data.length] };
}

/** Four hashes in one pass, since the processor works on them side by side. */
function fold(words: Int32Array, start: Int32Array): Int32Array<ArrayBuffer> {
  const [p, q, r, s] = [PRIMES[0]!, PRIMES[1]!, PRIMES[2]!, PRIMES[3]!];
  let [a, b, c, d] = [start[0]!, start[1]!, start[2]!, start[3]!];
  for (let index = 0; index < words.length; index++) {
    const word = words[index]!;
    a = mix(a, word, p);
    b = mix(b, word, q);
    c = mix(c, word, r);
    d = mix(d, word, s);
  }
  return Int32Array.of(a, b, c, d);
}

function mix(state: number, word: number, prime: number): number {
  const product = Math.imul(state ^ word, prime);
  return product ^ (product >>> 15);
}
