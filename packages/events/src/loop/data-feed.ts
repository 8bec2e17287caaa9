import { show } from '../checks.ts';
import type { EngineData, State } from '../state.ts';
import type { EngineScope } from './engine-scope.ts';

type AnyIterator = Iterator<unknown> | AsyncIterator<unknown>;
type Fetched = IteratorResult<unknown> | Promise<IteratorResult<unknown>>;

const DONE = Object.freeze({ done: true, value: undefined });

export function checkData(data: unknown): void {
  const source = data as Partial<Iterable<unknown> & AsyncIterable<unknown>> | undefined;
  if (typeof (source?.[Symbol.iterator] ?? source?.[Symbol.asyncIterator]) !== 'function') {
    const hint = typeof data === 'function' ? ' If it is a generator function, call it.' : '';
    throw new TypeError(`The data must be an iterable or async iterable of batches, but is ${show(data)}.${hint}`);
  }
  if (lengthOf(data) === 0) throw new RangeError('The data is empty: its length is 0. Give it at least one batch.');
}

export function lengthOf(data: unknown): number | null {
  const length = (data as { length?: number } | null)?.length;
  return Number.isSafeInteger(length) && length! >= 0 ? length! : null;
}

/** Opens, advances and closes the iterators of `state.dataloader`. One pass over the data may span several epochs. */
export class DataFeed {
  /** Batches drawn in this pass. */
  passBatches = 0;
  /** The iterator said it was done, or a loaded state says that it was about to. */
  exhausted = false;
  /** The data was replaced, and the old iterator is yet to be closed. */
  #stale = false;
  readonly #state: State;
  readonly #scope: EngineScope | undefined;
  #iterator: AnyIterator | undefined;
  /** The data is its own iterator, such as a generator: closing it would end it for good. */
  #oneShot = false;
  /** A state was loaded, and no iterator has been opened since. */
  #restored = false;
  /** The loaded state was from inside this pass. */
  #resumedInside = false;
  readonly #advance = (): Fetched => (this.#iterator ?? this.#open()).next();

  constructor(state: State, scope: EngineScope | undefined) {
    this.#state = state;
    this.#scope = scope;
  }

  /** Whether this pass is known to have no batch left. */
  get isSpent(): boolean {
    if (this.#stale) return false;
    return this.exhausted || (!this.#restored && this.passBatches === lengthOf(this.#state.dataloader));
  }

  get isRestored(): boolean {
    return this.#restored;
  }

  /** Whether this pass may have started over after a resume, as data does that keeps no place of its own. */
  get mayHaveRestarted(): boolean {
    const keepsPlace = typeof (this.#state.dataloader as { loadStateDict?: unknown })?.loadStateDict === 'function';
    return this.#resumedInside && !keepsPlace;
  }

  next(): Fetched {
    if (this.#stale) return this.#nextOfNewData();
    if (this.exhausted) return DONE;
    return this.#scope ? this.#scope.fetch(this.#advance) : this.#advance();
  }

  restore(passBatches: number, spent: boolean, isInsideEpoch: boolean): void {
    this.#resumedInside = isInsideEpoch && !spent;
    this.passBatches = passBatches;
    this.exhausted = spent;
    this.#restored = true;
  }

  /** Forgets the position of an earlier run. */
  reset(): void {
    this.passBatches = 0;
    this.exhausted = this.#stale = this.#restored = this.#resumedInside = false;
  }

  replace(data: EngineData): void {
    this.#state.dataloader = data;
    this.#stale = this.#iterator !== undefined;
    if (this.#stale) this.passBatches = 0;
    else this.exhausted = false;
  }

  /** Abandons this pass, so that the next batch is the first of a new one. */
  async endPass(): Promise<void> {
    // A loader that restored its own position has to be told that the rest of that pass is not wanted.
    if (this.#restored && this.passBatches > 0 && !this.exhausted && this.#state.dataloader) {
      this.#open();
      // A generator that has not been started would not notice being closed.
      if (!this.#oneShot) await this.next();
    }
    const closing = this.close(false);
    this.reset();
    await closing;
  }

  async close(evenOneShot: boolean): Promise<void> {
    const iterator = this.#iterator;
    this.#iterator = undefined;
    if (!this.exhausted && (evenOneShot || !this.#oneShot)) await iterator?.return?.();
  }

  async #nextOfNewData(): Promise<IteratorResult<unknown>> {
    await this.endPass();
    return this.next();
  }

  #open(): AnyIterator {
    const data = this.#state.dataloader as Partial<Iterable<unknown>> & AsyncIterable<unknown>;
    const iterator = data[Symbol.iterator]?.() ?? data[Symbol.asyncIterator]();
    this.#oneShot = (iterator as unknown) === data;
    this.#restored = false;
    return (this.#iterator = iterator);
  }
}
