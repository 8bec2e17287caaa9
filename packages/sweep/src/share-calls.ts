import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { tryLockFile, type FileLock } from '@x/distributed/lock';
import { recordFileOf, type Call } from './call.ts';

const POLL_MS = 100;

/** Returns once every call has a record. It runs those that no other process has, and those whose process has died. */
export async function shareCalls(
  calls: readonly Call[],
  parallel: number,
  run: (call: Call, lock: FileLock) => Promise<void>,
): Promise<void> {
  const queue = [...calls];
  const errors: unknown[] = [];
  const isDone = (call: Call): boolean => existsSync(recordFileOf(call));

  async function work(): Promise<void> {
    while (errors.length === 0 && queue.length > 0) {
      const call = queue.shift()!;
      if (isDone(call)) continue;
      mkdirSync(call.trial.dir, { recursive: true });
      const lock = tryLockFile(join(call.trial.dir, '.lock'));
      if (!lock) {
        queue.push(call);
        await setTimeout(POLL_MS);
        continue;
      }
      try {
        // Another process may have finished it between the first look and the lock.
        if (!isDone(call)) await run(call, lock);
      } finally {
        lock.release();
      }
    }
  }
  const workers = Array.from({ length: Math.min(parallel, calls.length) }, work);
  await Promise.all(workers.map((worker) => worker.catch((error) => errors.push(error))));
  if (errors.length > 0) throw errors[0];
}
