import { Events, type AnyEngine } from '@x/events';

/** Which handler ended a run. */
export type StopReason = 'non-finite' | 'signal' | 'early-stopping' | 'time-limit';

/** When two handlers stop a run at one iteration, the reason that comes first here counts. */
const precedence: readonly StopReason[] = ['non-finite', 'signal', 'early-stopping', 'time-limit'];

const reasons = new WeakMap<AnyEngine, StopReason>();

/** Why the current or last run was stopped, or undefined if no handler of this package stopped it. */
export function getStopReason(engine: AnyEngine): StopReason | undefined {
  return reasons.get(engine);
}

export function clearStopReason(engine: AnyEngine): void {
  reasons.delete(engine);
}

/** Whether the run was stopped from outside, to be resumed later. */
export function isPaused(engine: AnyEngine): boolean {
  return reasons.get(engine) === 'signal' || reasons.get(engine) === 'time-limit';
}

/** Ends the run once the current event's handlers, a Checkpoint's among them, have run. */
export function stopRun(engine: AnyEngine, reason: StopReason): void {
  const earlier = reasons.get(engine);
  if (!earlier || precedence.indexOf(reason) < precedence.indexOf(earlier)) reasons.set(engine, reason);
  engine.terminate();
  if (earlier) return;
  const nextRun = engine.on(Events.STARTED, function forgetStopReason() {
    clearStopReason(engine);
    nextRun.remove();
  });
}
