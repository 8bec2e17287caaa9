import { getCommunicator } from '@x/distributed';
import { Events, type Engine } from '@x/events';
import { StopOnNonFinite, StopOnSignal, TimeLimit } from '@x/handlers';
import type { Logger } from '@x/logger';
import { IS_NODE } from '@x/platform';
import type { FitResult } from '../common/results.ts';
import type { AnyTrainerOptions } from '../common/trainer-options.ts';

/** A handler that is attached for the length of one `fit`. */
export interface Attachable {
  attach(engine: Engine): { remove(): void };
}

export function createStoppers(engine: Engine, options: AnyTrainerOptions, logger: Logger): Attachable[] {
  const { stopOnNonFinite = true, stopOnSignal = IS_NODE, timeLimit } = options;
  const signalOptions = typeof stopOnSignal === 'object' ? stopOnSignal : {};
  const beforeExit = async (): Promise<void> => {
    await logger.finalize('aborted', { reason: explainStop('signal', options), step: engine.state.iteration });
    await signalOptions.beforeExit?.();
  };
  return [
    ...(stopOnNonFinite ? [new StopOnNonFinite()] : []),
    ...(stopOnSignal ? [new StopOnSignal({ ...signalOptions, beforeExit })] : []),
    ...(timeLimit ? [new TimeLimit(timeLimit)] : []),
  ];
}

/** Ends the run on all ranks at one iteration. The engine's own `signal` option would end only this rank's. */
export class StopOnAbort implements Attachable {
  hasStopped = false;
  isPruned = false;
  readonly #signal: AbortSignal;

  constructor(signal: AbortSignal) {
    if (!(signal instanceof AbortSignal)) throw new TypeError('signal must be an AbortSignal.');
    this.#signal = signal;
  }

  /** Whether the run is pruned before it has begun, so that it has only to say so. */
  isPrunedAlready(): boolean {
    this.#agree();
    this.hasStopped = this.isPruned;
    return this.isPruned;
  }

  attach(engine: Engine): { remove(): void } {
    const check = (): void => {
      this.#agree();
      if (this.hasStopped) engine.terminate();
    };
    return engine.on(Events.ITERATION_COMPLETED, check, { name: 'StopOnAbort' });
  }

  #agree(): void {
    const flags = Int32Array.of(Number(this.#signal.aborted), Number(this.#signal.reason === 'pruned'));
    getCommunicator().allReduce(flags, 'max');
    [this.hasStopped, this.isPruned] = [flags[0] === 1, flags[1] === 1];
  }
}

type Stop = NonNullable<FitResult['stopReason']> | 'pruned' | 'terminate';

/** What the loggers record of why a run ended before its last epoch. */
export function explainStop(stop: Stop, { earlyStopping }: AnyTrainerOptions): string {
  const { monitor, patience } = earlyStopping ?? {};
  return {
    'early-stopping': `Stopped early: ${monitor} did not improve ${patience === 1 ? 'on its best' : `${patience} times in a row`}.`,
    'max-steps': 'It reached maxSteps.',
    'time-limit': 'It reached its time limit.',
    signal: 'Its process was told to stop by a signal, such as Ctrl+C.',
    'abort-signal': 'Its AbortSignal was aborted.',
    pruned: 'A search cut it short.',
    interrupt: 'The program called interrupt().',
    terminate: 'The program called terminate().',
  }[stop];
}
