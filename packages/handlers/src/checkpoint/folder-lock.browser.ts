import { storageKey } from '@x/platform';

/** After a reload, the page before may take a moment to let go. */
const PATIENCE_MS = 3000;

/** This page's or worker's locks. Each resolves to the function that lets it go. */
const held = new Map<string, { holders: number; granted: Promise<() => void> }>();

function request(name: string): Promise<() => void> {
  return new Promise((resolve, reject) => {
    if (!navigator.locks) throw new Error('Checkpoints need a secure page. Serve it over HTTPS, or from localhost.');
    const hold = (): Promise<void> => new Promise((release) => resolve(release));
    navigator.locks.request(`x-train:${name}`, { signal: AbortSignal.timeout(PATIENCE_MS) }, hold).catch(reject);
  });
}

function acquire(dir: string): { granted: Promise<unknown>; release(): void } {
  const name = storageKey(dir);
  const lock = held.get(name) ?? { holders: 0, granted: request(name) };
  held.set(name, lock);
  lock.holders++;
  const release = (): void => {
    if (--lock.holders > 0) return;
    held.delete(name);
    lock.granted.then((letGo) => letGo()).catch(() => {});
  };
  return { granted: lock.granted, release };
}

/** Keeps other tabs and workers out of a checkpoint folder. */
export class FolderLock {
  readonly #dir: string;
  #forRun: ReturnType<typeof acquire> | undefined;

  constructor(dir: string) {
    this.#dir = dir;
  }

  async during<Result>(body: () => Promise<Result>, _options?: { makeFolder?: boolean }): Promise<Result> {
    const lock = acquire(this.#dir);
    try {
      await lock.granted.catch((cause: Error) => {
        if (cause.name !== 'TimeoutError' && cause.name !== 'AbortError') throw cause;
        const cure = 'Wait for it or close it, or give this run another folder.';
        throw Object.assign(new Error(`Another tab or worker is using ${this.#dir}. ${cure}`, { cause }), {
          code: 'EBUSY',
        });
      });
      return await body();
    } finally {
      lock.release();
    }
  }

  keep(): void {
    if (this.#forRun) return;
    this.#forRun = acquire(this.#dir);
    // If another has it, the next save says so.
    this.#forRun.granted.catch(() => {});
  }

  release(): void {
    this.#forRun?.release();
    this.#forRun = undefined;
  }
}
