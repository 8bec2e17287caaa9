import { cpus } from 'node:os';
import { getLocalWorldSize } from '../placement.ts';

/** Spinning answers fastest, and costs the job nothing if each rank has a core. */
const SPIN_MS = { ownCore: 2, sharedCore: 0.05 };
const LONGEST_SLEEP_MS = 5;
/** A sleep is this share of the wait so far, so sleeping lengthens a wait by no more than that. */
const SLEEP_SHARE = 1 / 32;

let spinMs: number | undefined;
const neverWoken = new Int32Array(new SharedArrayBuffer(4));

/** Blocks until `isOver()`. MPI's own waits spin, which starves working ranks when there are more ranks than cores. */
export function poll(isOver: () => boolean, longestSleepMs = LONGEST_SLEEP_MS): void {
  // Not availableParallelism(), which is 1 for a rank that the launcher has bound to its own core.
  spinMs ??= getLocalWorldSize() <= cpus().length ? SPIN_MS.ownCore : SPIN_MS.sharedCore;
  const start = performance.now();
  while (!isOver()) {
    const waited = performance.now() - start;
    if (waited > spinMs) Atomics.wait(neverWoken, 0, 0, Math.min(waited * SLEEP_SHARE, longestSleepMs));
  }
}
