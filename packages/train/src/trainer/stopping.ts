import { getCommunicator } from '@x/distributed';
import { Events, type Engine } from '@x/events';
import { EarlyStopping, StopOnNonFinite, StopOnSignal, TimeLimit } from '@x/handlers';
import type { Logger } from '@x/logger';
import { weightState, type WeightState } from '@x/tfjs-backend';
import { scoreEventOf } from './trainer-events.ts';
import type { AnyTrainerOptions } from './trainer-options.ts';

/** A handler that is attached for the length of one `fit`. */
export interface Attachable {
  attach(engine: Engine): { remove(): void };
}

/** A run that `isAborted` may go on, so it keeps its last weights. */
export function createEarlyStopping(
  { earlyStopping, model, ema }: AnyTrainerOptions,
  isAborted: () => boolean,
): EarlyStopping | undefined {
  if (!earlyStopping) return undefined;
  // The best weights are those that were evaluated.
  const weights = earlyStopping.restoreBest ? (ema ?? weightState(model)) : undefined;
  const restoreBest: WeightState | undefined = weights && {
    stateDict: () => weights.stateDict(),
    checkStateDict: (best) => weights.checkStateDict(best),
    loadStateDict: (best) => (isAborted() ? undefined : weights.loadStateDict(best)),
  };
  return new EarlyStopping({ ...earlyStopping, restoreBest, scoreEvent: scoreEventOf(earlyStopping.monitor) });
}

export function createStoppers(options: AnyTrainerOptions, logger: Logger): Attachable[] {
  const { stopOnNonFinite = true, stopOnSignal = true, timeLimit } = options;
  const signalOptions = typeof stopOnSignal === 'object' ? stopOnSignal : {};
  const beforeExit = async (): Promise<void> => {
    await logger.finalize('aborted');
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
  readonly #signal: AbortSignal;

  constructor(signal: AbortSignal) {
    if (!(signal instanceof AbortSignal)) throw new TypeError('signal must be an AbortSignal.');
    this.#signal = signal;
  }

  attach(engine: Engine): { remove(): void } {
    const aborted = new Int32Array(1);
    const check = (): void => {
      aborted[0] = Number(this.#signal.aborted);
      getCommunicator().allReduce(aborted, 'max');
      this.hasStopped = aborted[0] === 1;
      if (this.hasStopped) engine.terminate();
    };
    return engine.on(Events.ITERATION_COMPLETED, check, { name: 'StopOnAbort' });
  }
}
