import { Worker } from 'node:worker_threads';
import type { Placement } from '../placement.ts';
import { findLauncher } from './find-launcher.ts';
import { SHARED_MEMORY_FILES } from './unlink-shared-memory.ts';

const TIMEOUT_MINUTES = 10;

// Text and not a file, so that it survives bundling.
const WATCHER = String.raw`
const fs = require('node:fs');
const { started, launcherPid, rank, localWorldSize, timeoutMinutes, sharedMemory } = require('node:worker_threads').workerData;

function read(path) {
  try { return fs.readFileSync(path, 'utf8'); } catch { return ''; }
}

function isLiveRank(pid) {
  const [, state, parent] = /.*\) (\S) (\d+)/s.exec(read('/proc/' + pid + '/stat')) ?? [];
  return Number(parent) === launcherPid && state !== 'Z';
}

function endJob(cause) {
  fs.writeSync(2, '[rank ' + rank + '] ' + cause + ' Ending the job.\n');
  for (const file of read('/proc/self/maps').match(sharedMemory) ?? []) fs.rmSync(file, { force: true });
  process.kill(process.pid, 'SIGKILL');
}

const deadline = performance.now() + timeoutMinutes * 60_000;
const counts = [];
while (Atomics.wait(started, 0, 0, 500) === 'timed-out') {
  if (performance.now() > deadline) {
    endJob('Not all ranks called connect() within ' + timeoutMinutes + ' minutes. Call it early, on every rank.');
  }
  if (!launcherPid) continue;
  const count = fs.readdirSync('/proc').filter((name) => /^\d+$/.test(name) && isLiveRank(name)).length;
  counts.push(count);
  // A count that still changes may belong to a launcher that is still starting ranks.
  if (count > 0 && count < localWorldSize && count === counts.at(-4)) {
    endJob('Another rank on this host ended before it called connect().');
  }
}
`;

/**
 * Runs `start` with a thread watching. MPI_Init waits for all ranks and cannot be interrupted, and launchers overlook
 * a rank that ends before calling it, so the job would hang.
 */
export function watchStart<T>({ rank, localWorldSize }: Placement, start: () => T): T {
  const started = new Int32Array(new SharedArrayBuffer(4));
  const workerData = {
    started,
    launcherPid: findLauncher()?.pid,
    rank,
    localWorldSize,
    timeoutMinutes: TIMEOUT_MINUTES,
    sharedMemory: SHARED_MEMORY_FILES,
  };
  new Worker(WATCHER, { eval: true, execArgv: [], env: {}, workerData }).unref();
  try {
    return start();
  } finally {
    Atomics.store(started, 0, 1);
    Atomics.notify(started, 0);
  }
}
