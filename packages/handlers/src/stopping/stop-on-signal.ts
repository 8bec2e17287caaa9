import { constants } from 'node:os';
import { getCommunicator } from '@x/distributed';
import { Events, type AnyEngine, type RemovableHandle } from '@x/events';
import { combineHandles, onException, warn } from '../attachment.ts';
import { maxOverRanks } from '../ranks.ts';
import { checkOptions, messageOf } from '../values.ts';
import { deliverSignals, exitCodeFor, SignalListener } from './signal-listener.ts';
import { stopRun } from './stop-reason.ts';

/** After this long without a look, a signal may be waiting behind a synchronous step. */
const POLL_MS = 20;

export interface StopOnSignalOptions {
  /** The signals to stop on. The default is SIGINT and SIGTERM. */
  signals?: readonly `SIG${string}`[];
  /** Is awaited after the save and the COMPLETED handlers, just before the exit: flush loggers here. */
  beforeExit?: () => unknown;
  /** With false, `run` returns and only `process.exitCode` is set. True by default. */
  exit?: boolean;
}

/** On a signal: finishes the iteration, lets a Checkpoint save it, and exits with 128 + the signal's number. */
export class StopOnSignal {
  readonly #options: StopOnSignalOptions;
  readonly #signals: readonly NodeJS.Signals[];

  constructor(options: StopOnSignalOptions = {}) {
    checkOptions('StopOnSignal', options, 'signals beforeExit exit');
    const { signals = ['SIGINT', 'SIGTERM'] } = options;
    for (const signal of signals) {
      if (Object.hasOwn(constants.signals, signal) && signal !== 'SIGKILL' && signal !== 'SIGSTOP') continue;
      throw new RangeError(`${signal} is not a signal that can be caught here. Use one such as SIGINT or SIGTERM.`);
    }
    this.#options = options;
    this.#signals = signals as NodeJS.Signals[];
  }

  /** Listens for the signals while `engine` runs. */
  attach(engine: AnyEngine): RemovableHandle {
    const name = 'StopOnSignal';
    const listener = new SignalListener(this.#signals, (signal) =>
      warn(engine, `${signal}: stopping after this iteration. Send it again to exit at once.`),
    );
    let polledAt = 0;

    const agree = (): number => {
      const signalNumber = maxOverRanks(listener.received);
      if (signalNumber) stopRun(engine, 'signal');
      return signalNumber;
    };
    const check = (): unknown => {
      // The run may have gone on after an interrupt or a handled error.
      listener.listen();
      if (performance.now() - polledAt < POLL_MS) return agree();
      polledAt = performance.now();
      return deliverSignals().then(agree);
    };
    const start = (): void => {
      listener.received = 0;
      listener.listen();
    };
    const end = async (): Promise<void> => {
      await deliverSignals();
      const signalNumber = agree();
      if (signalNumber) await this.#leave(engine, exitCodeFor(signalNumber));
      await listener.echoPassed;
      listener.close();
    };
    return combineHandles(
      engine.on(Events.STARTED, start, { name }),
      engine.on(Events.ITERATION_COMPLETED, check, { name }),
      engine.on(Events.COMPLETED, end, { name, last: true }),
      engine.on(Events.INTERRUPT, () => listener.close(), { name }),
      onException(engine, () => listener.close()),
      { remove: () => listener.close() },
    );
  }

  async #leave(engine: AnyEngine, exitCode: number): Promise<void> {
    const { beforeExit, exit = true } = this.#options;
    process.exitCode = exitCode;
    try {
      await beforeExit?.();
    } catch (error) {
      if (!exit) throw error;
      engine.logger.warn(`beforeExit failed: ${messageOf(error)}`);
    }
    // The first rank to exit ends the job, so none may go while another is still flushing.
    getCommunicator().barrier();
    if (exit) process.exit(exitCode);
  }
}
