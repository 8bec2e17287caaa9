import {
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

const STALE_MS = 60_000;

/**
 * Runs `work` while no other process does. No library can serve here, as nothing is installed yet.
 * The lock is a folder with one file, named after its owner. A folder can be renamed onto an empty one and no other,
 * so removing a dead owner's file frees the lock and can never take it from a live one.
 *
 * @param {string} folder
 * @param {() => void} onWait
 * @param {() => Promise<void>} work
 */
export async function withLock(folder, onWait, work) {
  const owner = `${process.pid}@${hostname()}`;
  for (let attempt = 0; !tryLock(folder, owner); attempt++) {
    if (attempt === 1) onWait();
    removeDeadOwner(folder);
    await setTimeout(200);
  }
  const heartbeat = setInterval(() => utimesSync(join(folder, owner), new Date(), new Date()), 2000);
  try {
    await work();
  } finally {
    clearInterval(heartbeat);
    rmSync(join(folder, owner), { force: true });
  }
}

/** @type {(folder: string, owner: string) => boolean} */
function tryLock(folder, owner) {
  const draft = `${folder}.${owner}`;
  mkdirSync(draft, { recursive: true });
  writeFileSync(join(draft, owner), '');
  try {
    // Windows renames onto no folder at all.
    if (process.platform === 'win32' && existsSync(folder)) rmdirSync(folder);
    renameSync(draft, folder);
    return true;
  } catch (error) {
    rmSync(draft, { recursive: true });
    if (['ENOTEMPTY', 'EEXIST', 'EPERM'].includes(/** @type {NodeJS.ErrnoException} */ (error).code ?? ''))
      return false;
    throw error;
  }
}

/** @param {string} folder */
function removeDeadOwner(folder) {
  for (const owner of readdirSync(folder)) {
    const [pid, host] = owner.split('@');
    const age = Date.now() - (statSync(join(folder, owner), { throwIfNoEntry: false })?.mtimeMs ?? 0);
    if (age > STALE_MS || (host === hostname() && !isRunning(Number(pid))))
      rmSync(join(folder, owner), { force: true });
  }
}

/** @param {number} pid */
function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return /** @type {NodeJS.ErrnoException} */ (error).code === 'EPERM';
  }
}
