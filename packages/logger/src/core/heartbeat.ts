import { existsSync } from 'node:fs';
import { atExit, cancelAtExit } from './at-exit.ts';
import type { RunEnding, RunStatus } from './logger.ts';
import { Throttle } from './throttle.ts';
import { warn } from './warn.ts';

interface HeartbeatOptions {
  file: string;
  periodMs: number;
  /** Writes the file, and says in it how soon the next write is to be expected. It may give a longer period. */
  write(nextWithinMs: number): number | void;
  /** Is called if the process exits while the heart still beats. */
  finalize(status: RunStatus, ending: RunEnding): void;
}

/** By file. A logger that was dropped without `finalize` must not go on writing over the one that took its place. */
const beating = new Map<string, Heartbeat>();
let uncaught: string | undefined;
let isWatchingErrors = false;

/** Rewrites a run's file once a period, with news or without, so that a reader can tell a slow run from a dead one. */
export class Heartbeat {
  readonly #options: HeartbeatOptions;
  readonly #throttle: Throttle;
  #timer: NodeJS.Timeout | undefined;
  #writtenAt: number | undefined;
  #isDue = false;

  constructor(options: HeartbeatOptions) {
    this.#options = options;
    this.#throttle = new Throttle(options.periodMs, () => this.#write());
  }

  /** Notes that there is news, and beats from now on. */
  start(): void {
    if (!this.#timer) {
      const { file, periodMs } = this.#options;
      beating.get(file)?.stop();
      beating.set(file, this);
      this.#timer = setInterval(() => this.#beat(), periodMs).unref();
      atExit('report', this.#endWithProcess);
      if (!isWatchingErrors) process.on('uncaughtExceptionMonitor', (error) => (uncaught = String(error)));
      isWatchingErrors = true;
    }
    this.#isDue = true;
    this.#throttle.request();
  }

  /** Writes now, if there is news. */
  flush(): void {
    this.#throttle.run();
  }

  /** Writes now, and for the last time. */
  finish(): void {
    this.stop();
    this.#isDue = true;
    this.flush();
    this.#writtenAt = undefined;
  }

  stop(): void {
    if (this.#timer) beating.delete(this.#options.file);
    clearInterval(this.#timer);
    cancelAtExit(this.#endWithProcess);
    this.#timer = undefined;
    this.#isDue = false;
  }

  #write(): void {
    if (!this.#isDue) return;
    const now = Date.now();
    // No timer fires during a synchronous step, so a run of long steps is expected at its own pace.
    const wanted = this.#options.write(Math.max(this.#throttle.periodMs, now - (this.#writtenAt ?? now)));
    this.#throttle.periodMs = Math.max(this.#options.periodMs, wanted ?? 0);
    this.#writtenAt = now;
    this.#isDue = false;
  }

  #beat(): void {
    this.#unattended(() => {
      this.#isDue = true;
      this.#throttle.request();
    });
  }

  readonly #endWithProcess = (): void => {
    const code = Number(process.exitCode ?? 0);
    const reason = (code !== 0 && uncaught) || `The process exited with code ${code} before finalize was called.`;
    this.#unattended(() => this.#options.finalize(code === 0 ? 'exited' : 'failed', { reason }));
  };

  /** A folder that was removed or moved is not made again, and a full disk does not end the training. */
  #unattended(write: () => void): void {
    try {
      if (existsSync(this.#options.file)) write();
      else this.stop();
    } catch (error) {
      warn(`Could not write the log: ${(error as Error).message}`);
    }
  }
}
