import { constants } from 'node:os';
import { setImmediate, setTimeout } from 'node:timers/promises';

/** npm and mpiexec pass on a Ctrl-C that the terminal has sent to the whole group already, so it arrives twice. */
const ECHO_MS = 200;

export const exitCodeFor = (signalNumber: number): number => 128 + signalNumber;

/** Resolves once the event loop has polled. An immediate that is set from an I/O callback runs before the next poll. */
export async function deliverSignals(): Promise<void> {
  await setImmediate();
  await setImmediate();
}

/** Notes a first signal, ignores its echo, and exits on a second one. */
export class SignalListener {
  /** The number of the first signal, or 0. */
  received = 0;
  /** Resolves once an echo is no longer expected. */
  echoPassed: Promise<void> = Promise.resolve();
  readonly #signals: readonly NodeJS.Signals[];
  readonly #onFirst: (signal: NodeJS.Signals) => void;
  #isListening = false;
  #expectsEcho = false;

  constructor(signals: readonly NodeJS.Signals[], onFirst: (signal: NodeJS.Signals) => void) {
    this.#signals = [...new Set(signals)];
    this.#onFirst = onFirst;
  }

  listen(): void {
    if (this.#isListening) return;
    this.#isListening = true;
    for (const signal of this.#signals) process.on(signal, this.#handle);
  }

  close(): void {
    this.#isListening = false;
    for (const signal of this.#signals) process.off(signal, this.#handle);
  }

  readonly #handle = (signal: NodeJS.Signals): void => {
    if (this.#expectsEcho) return;
    if (this.received) process.exit(exitCodeFor(constants.signals[signal]));
    this.received = constants.signals[signal];
    this.#expectsEcho = true;
    this.echoPassed = this.#waitOutEcho();
    this.#onFirst(signal);
  };

  async #waitOutEcho(): Promise<void> {
    await setTimeout(ECHO_MS);
    // After a long synchronous step the timer fires first; an echo that came in time may still be waiting.
    await deliverSignals();
    this.#expectsEcho = false;
  }
}
