import { getCommunicator } from '@x/distributed';
import { AsyncContext } from '@x/platform';

/** The key of one draw: two 31-bit integers. */
export type DrawKey = [number, number];

/** A sequence of random draws. `key` sets it apart from all other streams, and `draws` counts the draws made so far. */
export interface Stream {
  key: readonly number[];
  draws: { count: number };
  /** The count of steps that have been called inside this stream's `withRandomStep` scope. */
  tally?: Tally;
}

/** How many steps have been called in an iteration. */
export interface Tally {
  iteration: number;
  calls: number;
}

/** The random state of the process, all of which `setSeed` resets. */
export const seeded = {
  seed: 0,
  outside: { key: [], draws: { count: 0 } } as Stream,
  steps: 0,
  tally: undefined as Tally | undefined,
};

/**
 * The running step's stream needs no async context, since steps are synchronous. It takes precedence over the stream of
 * a `withRandomStep` scope, which lasts across awaits.
 */
let ofStep: Stream | undefined;
const ofScope = new AsyncContext<Stream>('until-settled');

export function setSeed(seed: number): void {
  Object.assign(seeded, { seed, outside: { key: [], draws: { count: 0 } }, steps: 0, tally: undefined });
}

export const currentScope = (): Stream | undefined => ofStep ?? ofScope.get();

export function drawingFrom<Result>(stream: Stream | undefined, body: () => Result): Result {
  const outer = ofStep;
  ofStep = stream;
  try {
    return body();
  } finally {
    ofStep = outer;
  }
}

export const newStream = (...key: number[]): Stream => ({ key: [getCommunicator().rank, ...key], draws: { count: 0 } });

/**
 * Runs `body` so that its random draws depend only on the run's seed, on `step`, on the rank and on their order.
 * That holds across its awaits too.
 */
export function withRandomStep<Result>(step: number | readonly number[], body: () => Result): Result {
  return drawingFrom(undefined, () => ofScope.run(newStream(...[step].flat()), body));
}

/** Runs `body` and then takes back its draws, so that the next draws get the same keys again. */
export function peekingAtDraws<Result>(body: () => Result): Result {
  const { draws } = currentScope() ?? seeded.outside;
  const { count } = draws;
  try {
    return body();
  } finally {
    draws.count = count;
  }
}

/** Gives the key of the next random draw. `salt` is a layer's or an op's own seed. */
export function nextKey(salt = 0): DrawKey {
  const { key, draws } = currentScope() ?? seeded.outside;
  return hash([seeded.seed, salt, draws.count++, ...key]);
}

const bits = new DataView(new ArrayBuffer(8));

export function hash(parts: Iterable<number>): DrawKey {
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
