import { createHash, randomBytes } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { mkdir, open, rm, type FileHandle } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { rename } from './rename.ts';
import { writeError } from './write-error.ts';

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

/** Below the most that one call can write. */
const MAX_WRITE_BYTES = 2 ** 30;

/** In few calls, since each waits for a turn of the event loop, which during training comes once in a step. */
async function writeAll(handle: FileHandle, chunks: Uint8Array[]): Promise<void> {
  for (let first = 0; first < chunks.length;) {
    let [end, size] = [first + 1, chunks[first]!.length];
    while (end < chunks.length && size + chunks[end]!.length <= MAX_WRITE_BYTES) size += chunks[end++]!.length;
    let { bytesWritten } = await handle.writev(chunks.slice(first, end));
    while (first < end && bytesWritten >= chunks[first]!.length) bytesWritten -= chunks[first++]!.length;
    if (bytesWritten > 0) chunks[first] = chunks[first]!.subarray(bytesWritten);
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
      await writeAll(handle, [...chunks]);
      await handle.sync();
    } finally {
      await handle.close();
    }
    rename(temporary, file);
    await syncFolder(dirname(file));
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    throw writeError(file, error);
  }
}

/**
 * The same for loggers, which also write as the process exits. It does not wait for the disk, so it guards against a
 * kill and not against a power cut. `extend` may add to the content.
 */
export function writeAtomicallySync(
  file: string,
  content: string | Uint8Array,
  extend?: (append: (more: string) => void) => void,
): void {
  // The same name every time leaves no litter after kills, and hashing keeps TensorBoard from reading it as events.
  const temporary = join(
    dirname(file),
    `.${createHash('sha256').update(basename(file)).digest('hex').slice(0, 8)}.tmp`,
  );
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(temporary, content);
    extend?.((more) => appendFileSync(temporary, more));
    rename(temporary, file);
  } catch (error) {
    if (existsSync(temporary)) rmSync(temporary);
    // An error of `extend` is not the file system's.
    throw 'syscall' in (error as Error) ? writeError(file, error) : error;
  }
}
