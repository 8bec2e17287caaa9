const SPIN_MS = 0.25;
const LONGEST_SLEEP_MS = 5;
/** A sleep is this share of the wait so far, so sleeping lengthens a wait by no more than that. */
const SLEEP_SHARE = 1 / 32;

const neverWoken = new Int32Array(new SharedArrayBuffer(4));

/** Blocks until `isOver()`. MPI's own waits spin, which starves working ranks when there are more ranks than cores. */
export function poll(isOver: () => boolean, longestSleepMs = LONGEST_SLEEP_MS): void {
  const start = performance.now();
  while (!isOver()) {
    const waited = performance.now() - start;
    if (waited > SPIN_MS) Atomics.wait(neverWoken, 0, 0, Math.min(waited * SLEEP_SHARE, longestSleepMs));
  }
}
