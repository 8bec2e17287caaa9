import { mix } from './hash.ts';
import type { Random } from './random.ts';

/** A Feistel network mixes very few bits poorly, so short orders are written out. */
const MAX_WRITTEN_OUT = 1024;
const ROUNDS = 6;

export function shuffledRange(length: number, random: Random): Uint32Array {
  const order = new Uint32Array(length);
  for (let i = 0; i < length; i++) {
    const j = random.int(i + 1);
    order[i] = order[j]!;
    order[j] = i;
  }
  return order;
}

/** A random order of 0 to `length - 1` whose entries are computed on demand, in constant time and memory. */
export function permutation(length: number, random: Random): { at(position: number): number | undefined } {
  if (length <= MAX_WRITTEN_OUT) return shuffledRange(length, random);
  const keys = Int32Array.from({ length: ROUNDS }, () => random.int(2 ** 32));
  const side = 2 ** Math.ceil(Math.log2(length) / 2);
  const mask = side - 1;
  return {
    at(position) {
      let value = position;
      // The network permutes a square number of values. Applying it again brings those past the end back in.
      do {
        let left = Math.floor(value / side);
        let right = value & mask;
        for (let round = 0; round < ROUNDS; round++) {
          const next = left ^ (mix(right ^ keys[round]!) & mask);
          left = right;
          right = next;
        }
        value = left * side + right;
      } while (value >= length);
      return value;
    },
  };
}
