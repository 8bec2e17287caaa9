import { setTimeout as sleep } from 'node:timers/promises';
import { atExit, cancelAtExit } from '../core/at-exit.ts';
import { warn } from '../core/warn.ts';
import type { Outbox } from './outbox.ts';

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 30_000;

/** Empties an outbox in the background, retrying with back-off. It never throws, and its pauses keep no process alive. */
export class Delivery {
  readonly outbox: Outbox;
  readonly #address: string;
  #loop: Promise<void> | undefined;
  #stop = new AbortController();
  #wake = new AbortController();
  #failures = 0;
  #isFailing = false;
  #reportedLost = 0;
  #onProgress: (() => void) | undefined;

  constructor(outbox: Outbox, address: string) {
    this.outbox = outbox;
    this.#address = address;
  }

  start(): void {
    if (this.#loop || this.outbox.isEmpty) return;
    atExit('report', this.#report);
    this.#stop = new AbortController();
    this.#loop = this.#deliver(this.#stop.signal);
  }

  /** Waits until all is sent, or until the server has taken nothing for a while, then tells what is missing. */
  async finish(patienceMs: number): Promise<void> {
    this.start();
    this.#failures = 0;
    this.#wake.abort();
    // This timer is also what keeps the process alive between retries.
    const deadline = setTimeout(() => this.stop(), patienceMs);
    this.#onProgress = () => deadline.refresh();
    await this.#loop;
    clearTimeout(deadline);
    this.#onProgress = undefined;
    this.#report();
  }

  stop(): void {
    cancelAtExit(this.#report);
    this.#stop.abort();
    this.#wake.abort();
  }

  async #deliver(signal: AbortSignal): Promise<void> {
    // Lets the caller go on, and load a state, before any request is made.
    await sleep(0);
    while (!this.outbox.isEmpty && !signal.aborted) {
      try {
        await this.outbox.sendNext(signal);
        if (this.#isFailing) warn(`MLflow at ${this.#address} answers again.`);
        this.#isFailing = false;
        this.#failures = 0;
        this.#onProgress?.();
      } catch (error) {
        if (!signal.aborted) await this.#backOff(error as Error);
      }
    }
    if (this.outbox.isEmpty && this.outbox.lost === this.#reportedLost) cancelAtExit(this.#report);
    this.#loop = undefined;
  }

  async #backOff({ message }: Error): Promise<void> {
    if (!this.#isFailing)
      warn(`Cannot log to MLflow at ${this.#address} (${message}). Keeping a backlog and retrying.`);
    this.#isFailing = true;
    this.#wake = new AbortController();
    const pause = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS);
    await sleep(pause, undefined, { signal: this.#wake.signal, ref: false }).catch(() => {});
  }

  readonly #report = (): void => {
    cancelAtExit(this.#report);
    const { outbox } = this;
    if (!outbox.isEmpty) warn(`Not delivered to MLflow at ${this.#address}: ${outbox.describe()}.`);
    if (outbox.lost > this.#reportedLost)
      warn(`In all, ${outbox.lost} values for MLflow were dropped from the backlog or refused.`);
    this.#reportedLost = outbox.lost;
  };
}
