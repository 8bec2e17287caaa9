import { atExit, cancelAtExit } from './at-exit.ts';
import { warn } from './warn.ts';

/** Runs a write at most once a period, and always runs the last one: on a timer, or when the process exits. */
export class Throttle {
  periodMs: number;
  readonly #write: () => void;
  #lastRun = -Infinity;
  #timer: NodeJS.Timeout | undefined;

  constructor(periodMs: number, write: () => void) {
    this.periodMs = periodMs;
    this.#write = write;
  }

  /** Asks for a write. The clock is checked here too, since a synchronous loop lets no timer fire. */
  request(now = Date.now()): void {
    const wait = this.#lastRun + this.periodMs - now;
    if (wait <= 0) return this.run();
    if (this.#timer) return;
    this.#timer = setTimeout(this.#runUnattended, Math.min(wait, this.periodMs)).unref();
    atExit('write', this.#runUnattended);
  }

  run(): void {
    clearTimeout(this.#timer);
    cancelAtExit(this.#runUnattended);
    this.#timer = undefined;
    this.#write();
    this.#lastRun = Date.now();
  }

  readonly #runUnattended = (): void => {
    try {
      this.run();
    } catch (error) {
      warn(`Could not write the log: ${(error as Error).message}`);
    }
  };
}
