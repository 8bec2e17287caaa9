const BUDGET_MS = 10;

// Shared by all engines: many short runs in a row starve the event loop just as one long run does.
let sliceStart = 0;

/**
 * Gives the event loop a turn if the budget is spent. The clock is read on every call, because a stride tuned on
 * fast steps would block for seconds once they turn slow.
 */
export function yieldIfDue(): Promise<void> | undefined {
  return Math.abs(Date.now() - sliceStart) < BUDGET_MS ? undefined : nextTurn();
}

async function nextTurn(): Promise<void> {
  // Browsers have no setImmediate, and slow down setTimeout in background tabs.
  await new Promise(typeof setImmediate === 'function' ? (resolve) => setImmediate(resolve) : afterMessage);
  sliceStart = Date.now();
}

function afterMessage(resolve: (value: unknown) => void): void {
  const { port1, port2 } = new MessageChannel();
  port1.addEventListener('message', () => resolve(port1.close()));
  port1.start();
  port2.postMessage(null);
}
