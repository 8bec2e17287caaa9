import { inspect } from 'node:util';
import type { Library } from './library.ts';
import { poll } from './poll.ts';
import { BrokenJobError, type RollCall } from './roll-call.ts';

/** How long the other ranks get to wind up after a failure, before MPI_Abort ends them. */
const GRACE_MS = 5_000;
/** The same for a rank that ran to its end with a non-zero code, as all do after a signal: rank zero may be saving. */
const ORDERLY_GRACE_MS = 60_000;

/**
 * Makes every way out of this process end the job properly. Left to itself, a rank that returns early ends the job
 * with code 0; and MPI_Finalize hangs unless all ranks call it.
 */
export function leaveJobOnExit(library: Library, rollCall: RollCall, rank: number): void {
  let crash: { error: unknown } | undefined;
  let ranToItsEnd = false;

  process.on('uncaughtExceptionMonitor', (error) => {
    const isHandled = process.listenerCount('uncaughtException') > 0 || process.hasUncaughtExceptionCaptureCallback();
    if (!isHandled) crash = { error };
  });
  process.on('beforeExit', () => (ranToItsEnd = true));

  const report = (message: string): void => void process.stderr.write(`[rank ${rank}] ${message}\n`);

  afterExitListeners((requestedCode) => {
    // Node would print the error after this hook, by when the launcher may have killed us.
    if (crash) report(crash.error instanceof BrokenJobError ? crash.error.message : inspect(crash.error));
    else if (rollCall.failure && requestedCode === 0) report(rollCall.failure.message);

    const start = performance.now();
    let deadline = Infinity;
    if (crash || rollCall.failure) deadline = start + GRACE_MS;
    else if (requestedCode !== 0) deadline = start + (ranToItsEnd ? ORDERLY_GRACE_MS : GRACE_MS);
    let exitCode = requestedCode || (crash || rollCall.failure ? 1 : 0);
    let isExplained = Boolean(crash || rollCall.failure);

    rollCall.announceExit(exitCode);
    let haveAllExited = false;
    poll(() => {
      haveAllExited = rollCall.haveAllExited();
      if (rollCall.stranded && !isExplained) {
        report(`Exited early, with code ${exitCode}: rank ${rollCall.stranded.rank} called ${rollCall.stranded.call}.`);
        isExplained = true;
        exitCode ||= 1;
        deadline = Math.min(deadline, performance.now() + GRACE_MS);
      }
      return haveAllExited || performance.now() > deadline;
    });

    if (haveAllExited) {
      library.finalize();
    } else {
      report(`Exited with code ${exitCode}, and other ranks are still running. Aborting the job.`);
      library.abort(exitCode);
    }
    if (crash || exitCode !== requestedCode) process.exit(exitCode);
  });
}

/** A plain listener would run before those added later, which may still have logs to flush when the job is ended. */
function afterExitListeners(action: (exitCode: number) => void): void {
  const emit = process.emit;
  process.emit = function (this: NodeJS.Process, event: string, ...payload: unknown[]): boolean {
    if (event !== 'exit') return Reflect.apply(emit, this, [event, ...payload]);
    try {
      return Reflect.apply(emit, this, [event, ...payload]);
    } catch (error) {
      console.error(error);
      process.exitCode ||= 1;
      return true;
    } finally {
      action(Number(process.exitCode ?? payload[0] ?? 0));
    }
  } as typeof process.emit;
}
