import type { Engine, EngineStateDict } from '@x/events';
import type { FitData } from '../common/data.ts';
import type { FitOptions } from '../common/trainer-options.ts';
import type { FitLoaders, FitLoadersState } from './fit-loaders.ts';

/** Where a call of `fit` ended, for the next to go on from. A stopped engine and its loader give up their epoch. */
export class Bookmark {
  readonly #engine: Engine;
  readonly #loaders: FitLoaders;
  #place: { engine?: EngineStateDict; data: FitLoadersState } | undefined;

  constructor(engine: Engine, loaders: FitLoaders) {
    this.#engine = engine;
    this.#loaders = loaders;
  }

  /** Whether the last call was stopped before the end of its last epoch. */
  get wasStopped(): boolean {
    return this.#place?.engine !== undefined;
  }

  /** Call it as the engine stops, while that and the loaders still know their place. */
  noteStop(): void {
    this.#place = { engine: this.#engine.stateDict(), data: this.#loaders.stateDict() };
  }

  noteEnd(): void {
    this.#place ??= { data: this.#loaders.stateDict() };
  }

  /** Opens the data. That of the last call goes on where it was left. */
  async open(data: FitData<unknown>, { val, overfitBatches }: Partial<FitOptions>): Promise<void> {
    const place = this.#place;
    this.#place = undefined;
    const isSameData = await this.#loaders.use(data, val, overfitBatches);
    if (!isSameData) this.#engine.state.epochLength = null;
    if (!isSameData || !place) return;
    this.#loaders.loadStateDict(place.data);
    if (!place.engine) return;
    this.#engine.loadStateDict(place.engine);
    // A generator has kept its place.
    if (!('next' in this.#loaders.train)) this.#loaders.catchUpWith(this.#engine);
  }
}

/** An engine keeps the epoch length that it began with, whatever data it gets later. */
export function continueWith(engine: Engine, maxEpochs: number, epochLength: number | undefined): void {
  const { state } = engine;
  const { epochsCompleted, epochIteration } = engine.stateDict().position;
  const reached = epochsCompleted + Math.sign(epochIteration);
  if (maxEpochs < reached) {
    throw new RangeError(`This run has reached epoch ${reached}, so it cannot end after epoch ${maxEpochs}.`);
  }
  if (epochLength === undefined || epochLength === state.epochLength) return;
  if (epochIteration > 0 && state.epochLength !== null) {
    throw new RangeError(
      `This run stopped inside an epoch of ${state.epochLength} batches, but an epoch now has ${epochLength}. ` +
        'Use the same data, batch size and epochLength.',
    );
  }
  state.epochLength = epochLength;
}
