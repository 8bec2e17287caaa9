import { Events, type AnyEngine, type EventSelector, type RemovableHandle } from '@x/events';
import { combineHandles, inform } from '../attachment.ts';
import { readMonitor, resolveMode, type Mode } from '../monitor.ts';
import { checkStateful, type Stateful } from '../stateful.ts';
import { checkInteger, checkOptions, isPlainObject } from '../values.ts';
import { isPaused, stopRun } from './stop-reason.ts';

export interface EarlyStoppingOptions {
  /** The name in `engine.state.metrics` to watch. */
  monitor: string;
  /** Whether the value should fall or rise. Needed unless its name contains "loss". */
  mode?: Mode;
  /** Stop at this many scores in a row that do not improve on the best. */
  patience: number;
  /** By how much a score must beat the best to count as an improvement. 0 by default. */
  minDelta?: number;
  /** Gets its state from the best score back when the run ends, unless a signal or a time limit ended it. */
  restoreBest?: Stateful;
  /** When to read the value. The default is EPOCH_COMPLETED. */
  scoreEvent?: EventSelector;
}

export interface EarlyStoppingStateDict {
  monitor: string;
  mode: Mode;
  /** The best score so far, with the state of `restoreBest` at that time. */
  best: { score: number; epoch: number; iteration: number; state: unknown } | null;
  /** Scores since the best. Once this reaches the patience the run is over, a resumed one too. */
  badScores: number;
}

/** Ends a run whose monitored value has stopped improving. NaN never counts as an improvement. */
export class EarlyStopping implements Stateful<EarlyStoppingStateDict> {
  readonly givesCopies = true;
  readonly #options: EarlyStoppingOptions;
  readonly #mode: Mode;
  #best: EarlyStoppingStateDict['best'] = null;
  #badScores = 0;
  #justLoaded = false;

  constructor(options: EarlyStoppingOptions) {
    checkOptions('EarlyStopping', options, 'monitor mode patience minDelta restoreBest scoreEvent');
    const { patience = NaN, minDelta = 0, restoreBest } = options;
    this.#mode = resolveMode(options.monitor, options.mode);
    checkInteger('patience', patience, 1);
    if (!(Number.isFinite(minDelta) && minDelta >= 0)) throw new RangeError(`minDelta must be 0 or more: ${minDelta}.`);
    if (restoreBest !== undefined) checkStateful('restoreBest', restoreBest);
    this.#options = { ...options };
  }

  /** The best score so far, and when it was taken. */
  get best(): { score: number; epoch: number; iteration: number } | undefined {
    return this.#best
      ? { score: this.#best.score, epoch: this.#best.epoch, iteration: this.#best.iteration }
      : undefined;
  }

  /** Whether the patience has run out. */
  get stopped(): boolean {
    return this.#badScores >= this.#options.patience;
  }

  /** Watches `engine`. Attach it after the handler that computes the monitored value. */
  attach(engine: AnyEngine): RemovableHandle {
    const name = 'EarlyStopping';
    return combineHandles(
      engine.on(this.#options.scoreEvent ?? Events.EPOCH_COMPLETED, () => this.#judge(engine), { name }),
      engine.on(Events.STARTED, () => this.#start(engine), { name, last: true }),
      // Not at the stop itself: the checkpoint that follows must hold the weights that its score was taken from.
      engine.on(Events.COMPLETED, () => (isPaused(engine) ? undefined : this.#restore()), { name }),
    );
  }

  stateDict(): EarlyStoppingStateDict {
    const best = structuredClone(this.#best);
    return { monitor: this.#options.monitor, mode: this.#mode, best, badScores: this.#badScores };
  }

  checkStateDict(dict: EarlyStoppingStateDict): void {
    const { monitor, restoreBest } = this.#options;
    if (
      !isPlainObject(dict) ||
      !Number.isInteger(dict.badScores) ||
      (dict.best !== null && !isPlainObject(dict.best))
    ) {
      throw new TypeError('This is not the state of an EarlyStopping.');
    }
    if (dict.monitor !== monitor || dict.mode !== this.#mode) {
      throw new Error(
        `The saved EarlyStopping watched "${dict.monitor}" (${dict.mode}), not "${monitor}" (${this.#mode}). ` +
          'Use the same settings, or skip this part.',
      );
    }
    if (!restoreBest || !dict.best) return;
    if (dict.best.state === null) {
      throw new Error('The saved EarlyStopping kept no best state. Leave out restoreBest, or skip this part.');
    }
    restoreBest.checkStateDict?.(dict.best.state);
  }

  loadStateDict(dict: EarlyStoppingStateDict): void {
    this.checkStateDict(dict);
    this.#best = structuredClone(dict.best);
    this.#badScores = dict.badScores;
    this.#justLoaded = true;
  }

  #start(engine: AnyEngine): void {
    // An engine that starts over begins a new run, which the last one's scores say nothing about.
    if (engine.state.iteration === 0 && !this.#justLoaded) [this.#best, this.#badScores] = [null, 0];
    this.#justLoaded = false;
    if (this.stopped) this.#stop(engine);
  }

  #judge(engine: AnyEngine): void | Promise<void> {
    const { monitor, minDelta = 0, restoreBest } = this.#options;
    const score = readMonitor(engine, monitor);
    if (this.stopped) return;
    const sign = this.#mode === 'min' ? 1 : -1;
    if (sign * score < (this.#best ? sign * this.#best.score - minDelta : Infinity)) {
      const fetching = restoreBest?.beforeStateDict?.();
      const keep = (): void => this.#keepAsBest(engine, score);
      return fetching ? Promise.resolve(fetching).then(keep) : keep();
    }
    if (++this.#badScores >= this.#options.patience) this.#stop(engine);
  }

  #keepAsBest({ state: { epoch, iteration } }: AnyEngine, score: number): void {
    const { restoreBest } = this.#options;
    // Cloned, because a hand-written stateDict() that shares its arrays would silently restore the last weights.
    this.#best = { score, epoch, iteration, state: restoreBest ? structuredClone(restoreBest.stateDict()) : null };
    this.#badScores = 0;
  }

  #stop(engine: AnyEngine): void {
    const best = this.#best ? ` The best was ${this.#best.score}, in epoch ${this.#best.epoch}.` : '';
    inform(
      engine,
      `Stopping early: "${this.#options.monitor}" did not improve ${this.#badScores} times in a row.${best}`,
    );
    stopRun(engine, 'early-stopping');
  }

  #restore(): unknown {
    return this.#best && this.#options.restoreBest?.loadStateDict(structuredClone(this.#best.state));
  }
}
