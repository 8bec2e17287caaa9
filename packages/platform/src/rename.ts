import { renameSync } from 'node:fs';

/** How long Windows is given, in milliseconds, before each new attempt. */
const WAITS = [5, 10, 20, 50, 100, 200, 400, 800, 1600, 3200];

/** Windows refuses for as long as another program, such as a virus scanner or a reader of logs, has either file open. */
export function rename(from: string, to: string, waits = process.platform === 'win32' ? WAITS : []): void {
  try {
    renameSync(from, to);
  } catch (error) {
    if (waits.length === 0 || !['EPERM', 'EACCES', 'EBUSY'].includes((error as NodeJS.ErrnoException).code!))
      throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, waits[0]);
    rename(from, to, waits.slice(1));
  }
}
