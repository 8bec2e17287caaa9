import type * as tf from '@tensorflow/tfjs';
import type { NdArray } from '@x/collections';
import { newerElements } from '../compile/running/buffers.ts';

const PRIMES = Int32Array.of(0x9e3779b1, 0x85ebca77, 0xc2b2ae3d, 0x27d4eb2f);

/**
 * Hashes a variable's shape and values to 128 bits, so that a checkpoint can notice another frozen base model. It is
 * not a cryptographic hash. Checkpoints store it, so the algorithm must never change.
 */
export function hashVariable(variable: tf.Variable): NdArray<Int32Array> {
  // The executor's buffer is read directly, since `dataSync` would leave tfjs with a second copy of the weight.
  const values = newerElements(variable) ?? variable.dataSync();
  const words =
    values.BYTES_PER_ELEMENT === 4
      ? new Int32Array(values.buffer, values.byteOffset, values.length)
      : Int32Array.from(values);
  const data = fold(words, fold(Int32Array.from(variable.shape), PRIMES));
  return { data, shape: [data.length] };
}

/** Computes four 32-bit hashes in one pass, since the processor can work on them side by side. */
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
