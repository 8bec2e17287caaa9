import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { tryLockFile, type FileLock } from '@x/distributed/lock';
import { isRankZero, onRankZero } from '../ranks.ts';

/** Keeps other processes out of a checkpoint folder. Rank zero holds it for the job. */
export class FolderLock {
  readonly #dir: string;
  #forRun: Pick<FileLock, 'release'> | undefined;

  constructor(dir: string) {
    this.#dir = dir;
  }

  async during<Result>(body: () => Promise<Result>, { makeFolder = true } = {}): Promise<Result> {
    let lock: Pick<FileLock, 'release'> | undefined;
    await onRankZero(() => void (lock = this.#try(makeFolder) ?? this.#refuse()));
    try {
      return await body();
    } finally {
      lock?.release();
    }
  }

  /** Holds it until `release`, if it is free. No other rank takes part. */
  keep(): void {
    this.#forRun ??= isRankZero() ? this.#try(false) : { release() {} };
  }

  release(): void {
    this.#forRun?.release();
    this.#forRun = undefined;
  }

  #try(makeFolder: boolean): Pick<FileLock, 'release'> | undefined {
    try {
      if (makeFolder) mkdirSync(this.#dir, { recursive: true });
      return tryLockFile(join(this.#dir, '.lock'), { reentrant: true, temporary: true });
    } catch {
      // A folder that is missing or unwritable can still be resumed from, and a save says what is wrong with it.
      return { release() {} };
    }
  }

  #refuse(): never {
    const error = new Error(
      `Another process is using ${this.#dir}. Wait for it or end it, or give this run another folder. ` +
        'To only read its weights, use readCheckpoint.',
    );
    throw Object.assign(error, { code: 'EBUSY' });
  }
}
