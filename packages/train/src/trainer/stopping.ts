import { getCommunicator } from '@x/distributed';
import { Events, type Engine } from '@x/events';
import { EarlyStopping, StopOnNonFinite, StopOnSignal, TimeLimit, type Stateful } from '@x/handlers';
import type { Logger } from '@x/logger';
import { IS_NODE } from '@x/platform';
import { weightState, type WeightState } from '@x/tfjs-backend';
import { explainStop } from './explain-stop.ts';
import type { Results } from './results.ts';
import { scoreEventOf } from './trainer-events.ts';
import type { AnyTrainerOptions } from './trainer-options.ts';

/** A handler that is attached for the length of one `fit`. */
export interface Attachable {
  attach(engine: Engine): { remove(): void };
}

/** Early stopping, with the metrics of the weights that `restoreBest` brings back. Its state is those metrics. */
export class BestWeights implements Stateful<Results | null> {
  readonly earlyStopping: EarlyStopping | undefined;
  readonly #options: AnyTrainerOptions['earlyStopping'];
  #metrics: Results | null = null;

  /** A run that `isAborted` may go on, so it keeps its last weights. */
  constructor(engine: Engine, { earlyStopping, model, ema }: AnyTrainerOptions, isAborted: () => boolean) {
    this.#options = earlyStopping;
    if (!earlyStopping) return;
    // The best weights are those that were evaluated.
    const weights = earlyStopping.restoreBest ? (ema ?? weightState(model)) : undefined;
    const restoreBest: WeightState | undefined = weights && {
      stateDict: () => ((this.#metrics = { ...engine.state.metrics }), weights.stateDict()),
      checkStateDict: (best) => weights.checkStateDict(best),
      loadStateDict: (best) => (isAborted() ? undefined : weights.loadStateDict(best)),
    };
    const scoreEvent = scoreEventOf(earlyStopping.monitor);
    this.earlyStopping = new EarlyStopping({ ...earlyStopping, restoreBest, scoreEvent });
  }

  /** Undefined unless weights are restored. A checkpoint without the metrics still knows the score. */
  get metrics(): Results | undefined {
    const best = this.earlyStopping?.best;
    return best && this.#options?.restoreBest ? (this.#metrics ?? { [this.#options.monitor]: best.score }) : undefined;
  }

  stateDict(): Results | null {
    return this.#metrics;
  }

  loadStateDict(metrics: Results | null): void {
    this.#metrics = metrics;
  }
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
