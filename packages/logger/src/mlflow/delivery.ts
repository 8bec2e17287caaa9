import { setTimeout as sleep } from 'node:timers/promises';
import { atExit, cancelAtExit } from '../core/at-exit.ts';
import { warn } from '../core/warn.ts';
import type { MlflowError } from './mlflow-client.ts';
import type { Outbox } from './outbox.ts';
import { GoneError } from './remote-run.ts';

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 30_000;
const LONGEST_RETRY_AFTER_MS = 600_000;

/** Empties an outbox in the background, retrying with back-off. It never throws, and its pauses keep no process alive. */
export class Delivery {
  readonly outbox: Outbox;
  readonly #address: string;
  #loop: Promise<void> | undefined;
  #stop = new AbortController();
  #wake = new AbortController();
  #failures = 0;
  #isFailing = false;
  /** The server has asked not to be called before this time. */
  #notBefore = 0;
  /** Set while the run is gone. Only `finish` then looks again, in case it has been restored. */
  #goneReason: string | undefined;
  #reportedLost = 0;
  #onProgress: (() => void) | undefined;

  constructor(outbox: Outbox, address: string) {
    this.outbox = outbox;
    this.#address = address;
  }

  start(): void {
    if (!this.#goneReason) this.#run();
  }

  /** Waits until all is sent, or until the server has taken nothing for a while, then tells what is missing. */
  async finish(patienceMs: number): Promise<void> {
    this.#run();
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

  #run(): void {
    if (this.#loop || this.outbox.isEmpty) return;
    atExit('report', this.#report);
    this.#stop = new AbortController();
    this.#loop = this.#deliver(this.#stop.signal);
  }

  async #deliver(signal: AbortSignal): Promise<void> {
    // Lets the caller go on, and load a state, before any request is made.
    await sleep(0);
    while (!this.outbox.isEmpty && !signal.aborted) {
      try {
        const wait = this.#notBefore - Date.now();
        if (wait > 0) await sleep(wait, undefined, { signal, ref: false });
        await this.outbox.sendNext(signal, () => this.#onProgress?.());
        this.#goneReason = undefined;
        if (this.#isFailing) warn(`MLflow at ${this.#address} answers again.`);
        this.#isFailing = false;
        this.#failures = 0;
        this.#onProgress?.();
      } catch (error) {
        if (error instanceof GoneError) {
          this.#giveUp(error.message);
          break;
        }
        if (!signal.aborted) await this.#backOff(error as MlflowError);
      }
    }
    if (this.outbox.isEmpty && this.outbox.lost === this.#reportedLost) cancelAtExit(this.#report);
    this.#loop = undefined;
  }

  #giveUp(reason: string): void {
    const cure = 'Restore it, or log to another. Checkpoints keep what is not delivered.';
    if (reason !== this.#goneReason) warn(`Stopped logging to MLflow at ${this.#address}: ${reason}. ${cure}`);
    this.#goneReason = reason;
  }

  async #backOff({ message, retryAfterMs = 0 }: MlflowError): Promise<void> {
    this.#notBefore = Date.now() + Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS);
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
