import { closeSync, fstatSync, openSync, rmSync, statSync, type BigIntStats } from 'node:fs';
import { createRequire } from 'node:module';

/** A lock that the operating system keeps, so it ends with its process, however that ends. */
export interface FileLock {
  /** The locked file. A child process that inherits it holds the lock too. */
  readonly fd: number;
  release(): void;
}

export interface FileLockOptions {
  /** Whether this process may hold the lock several times over. Default: false. */
  reentrant?: boolean;
  /** Whether the file is removed as the lock is released. Default: false. */
  temporary?: boolean;
}

/** Windows keeps readers from locked bytes, so there one byte past the end is locked. macOS locks only whole files. */
const LOCKED_RANGE = process.platform === 'win32' ? [2 ** 30, 1] : [];
/** Some cluster file systems are mounted without locks, and Alpine has no build of the addon. A run there must still work. */
const NO_LOCKS = /^(ENOLCK|ENOTSUP|ENOSYS|UNKNOWN|ADDON_NOT_FOUND|ERR_DLOPEN_FAILED|CANNOT_LOAD)$/;

const held = new Map<string, { fd: number; holders: number }>();
let hasWarned = false;

const identityOf = (stats: BigIntStats | undefined): string => `${stats?.dev}:${stats?.ino}`;

/** Locks a file, which is made if need be, or gives undefined if another holds it. It never waits. */
export function tryLockFile(file: string, { reentrant, temporary }: FileLockOptions = {}): FileLock | undefined {
  // Windows refuses to lock a file that is open only for appending.
  const fd = openSync(file, 'a+');
  const identity = identityOf(fstatSync(fd, { bigint: true }));
  const isStillThere = (): boolean => identityOf(statSync(file, { bigint: true, throwIfNoEntry: false })) === identity;
  const lock = held.get(identity) ?? { fd, holders: 0 };
  if (lock.holders > 0) {
    closeSync(fd);
    if (!reentrant) return undefined;
  } else if (!lockDescriptor(fd, file)) {
    closeSync(fd);
    return undefined;
  } else if (!isStillThere()) {
    // The last holder removed the file after it was opened here.
    closeSync(fd);
    return tryLockFile(file, { reentrant, temporary });
  }
  held.set(identity, lock);
  lock.holders++;

  let isReleased = false;
  const release = (): void => {
    if (isReleased) return;
    isReleased = true;
    if (--lock.holders > 0) return;
    held.delete(identity);
    try {
      if (temporary && isStillThere()) rmSync(file);
    } catch {
      // A file that stays locks nothing.
    }
    closeSync(lock.fd);
  };
  return { fd: lock.fd, release };
}

function lockDescriptor(fd: number, file: string): boolean {
  try {
    // Its version is pinned, since 1.6 crashes Node 20 as it loads.
    const native = createRequire(import.meta.url)('fs-native-extensions');
    return native.tryLock(fd, ...LOCKED_RANGE) as boolean;
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (code === 'EBUSY' || code === 'EACCES') return false;
    if (!NO_LOCKS.test(code)) {
      closeSync(fd);
      throw error;
    }
    const cause = (error as Error).message.split('\n')[0];
    if (!hasWarned) console.warn(`${file} cannot be locked (${cause}). Let only one process use its folder.`);
    hasWarned = true;
    return true;
  }
}
