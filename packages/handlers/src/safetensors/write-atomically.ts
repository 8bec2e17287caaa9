import { randomBytes } from 'node:crypto';
import { mkdir, open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { messageOf } from '../values.ts';

/** What follows the final name while a file is being written. */
export const TEMPORARY_SUFFIX = /\.[0-9a-f]{12}\.tmp$/;

const cures: Record<string, string> = {
  ENOSPC: 'The disk is full: free some space or choose another folder.',
  EDQUOT: 'The disk quota is used up: free some space or choose another folder.',
  EFBIG: 'The file is larger than the file system or `ulimit -f` allows: raise the limit or choose another folder.',
  EACCES: 'The folder is not writable: change its permissions or choose another.',
  EPERM: 'The folder is not writable: change its permissions or choose another.',
  EROFS: 'The file system is read-only: choose another folder.',
  ENOTDIR: 'A part of the path is a file: choose another folder.',
  EEXIST: 'A part of the path is a file: choose another folder.',
};

/** Wraps a file system error with its cure, keeping its `code`. */
export function writeError(path: string, cause: unknown): Error {
  const { code = '' } = cause as NodeJS.ErrnoException;
  const message = `Cannot write ${path} (${messageOf(cause)}). ${cures[code] ?? ''}`.trim();
  return Object.assign(new Error(`${message} Earlier files are unchanged.`, { cause }), { code });
}

async function syncFolder(folder: string): Promise<void> {
  // Windows cannot open a folder, and some network file systems cannot sync one.
  if (process.platform === 'win32') return;
  const handle = await open(folder, 'r');
  try {
    await handle.sync();
  } catch (error) {
    if (!['EINVAL', 'ENOTSUP'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  } finally {
    await handle.close();
  }
}

/**
 * Leaves either the whole new file, on the disk, or what was there before.
 * Atomic-write libraries take a single buffer, which would cost a second copy of the state.
 */
export async function writeAtomically(file: string, chunks: Iterable<Uint8Array>): Promise<void> {
  const temporary = `${file}.${randomBytes(6).toString('hex')}.tmp`;
  try {
    await mkdir(dirname(file), { recursive: true });
    const handle = await open(temporary, 'wx');
    try {
      await writeFile(handle, chunks);
      await handle.sync();
    } finally {
      await handle.close();
    }
    await rename(temporary, file);
    await syncFolder(dirname(file));
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    throw writeError(file, error);
  }
}
