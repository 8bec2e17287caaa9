const BUDGET_MS = 10;

// Reading the clock costs as much as an empty iteration, so a few reads are skipped while iterations take mere
// microseconds. Only a few: when steps turn slow, each skipped read delays timers and signals by a whole step.
const READS_PER_MS_WHEN_FAST = 200;
const SKIPS_WHEN_FAST = 3;

// Shared by all engines: many short runs in a row starve the event loop just as one long run does.
const clock = { sliceStart: 0, lastRead: 0, equalReads: 0, skips: 0 };

/** Gives the event loop a turn if the time budget is spent. */
export function yieldIfDue(): Promise<void> | undefined {
  if (clock.skips > 0) {
    clock.skips--;
    return undefined;
  }
  const now = Date.now();
  clock.equalReads = now === clock.lastRead ? Math.min(clock.equalReads + 1, READS_PER_MS_WHEN_FAST) : 0;
  clock.lastRead = now;
  if (clock.equalReads === READS_PER_MS_WHEN_FAST) clock.skips = SKIPS_WHEN_FAST;
  return Math.abs(now - clock.sliceStart) < BUDGET_MS ? undefined : nextTurn();
}

async function nextTurn(): Promise<void> {
  // Browsers have no setImmediate, and slow down setTimeout in background tabs.
  await new Promise(typeof setImmediate === 'function' ? (resolve) => setImmediate(resolve) : afterMessage);
  clock.sliceStart = Date.now();
}

function afterMessage(resolve: (value: unknown) => void): void {
  const { port1, port2 } = new MessageChannel();
  port1.addEventListener('message', () => resolve(port1.close()));
  port1.start();
  port2.postMessage(null);
}
