import { getCommunicator } from '@x/distributed';

/** A seed for one draw: two 31-bit integers. */
export type DrawSeed = [number, number];

let runSeed = 0;
/** Where draws now stand: in which step, and how many that step has made. Outside any step, the key is empty. */
let position = { key: [] as readonly number[], place: 0 };

export function setSeed(seed: number): void {
  runSeed = seed;
  position = { key: [], place: 0 };
}

/** Runs `body` so that its random draws depend only on the run's seed, on `step`, on the rank and on their order. */
export function withRandomStep<Result>(step: number | readonly number[], body: () => Result): Result {
  const outer = position;
  position = { key: [getCommunicator().rank, ...[step].flat()], place: 0 };
  try {
    return body();
  } finally {
    position = outer;
  }
}

/** The seed of the next draw. `salt` is a layer's or an op's own seed. */
export function nextSeed(salt = 0): DrawSeed {
  return hashSeed([runSeed, salt, position.place++, ...position.key]);
}

const bits = new DataView(new ArrayBuffer(8));

export function hashSeed(parts: readonly number[]): DrawSeed {
  let low = 0x243f6a88;
  let high = 0x13198a2e;
  for (const part of parts) {
    bits.setFloat64(0, part);
    low = scramble(scramble(low ^ bits.getInt32(0)) + high);
    high = scramble(scramble(high ^ bits.getInt32(4)) + low);
  }
  return [scramble(low ^ high) >>> 1, high >>> 1];
}

function scramble(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return word ^ (word >>> 16);
}
