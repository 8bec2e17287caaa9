import type { EventKind } from '../events/engine-event.ts';
import type { EventTest } from '../events/event-filter.ts';
import { isThenable } from '../is-thenable.ts';
import type { State } from '../state.ts';

/** What handlers are called with. Here, only its counters matter. */
export interface EventSource {
  readonly state: State;
}

export type Handler = (engine: object, payload: unknown) => unknown;

export interface Registration {
  readonly handler: Handler;
  readonly name: string;
  readonly test: EventTest | undefined;
  readonly last: boolean;
  /** The handler itself, or a timed wrapper while someone observes. */
  call: Handler;
  removed: boolean;
}

/** The handlers of one event on one engine. */
export class Channel {
  readonly kind: EventKind;
  /** Replaced, never changed, so that handlers can add and remove others during a firing. */
  registrations: readonly Registration[] = [];
  /** Firings so far, for an event that counts its own. */
  tally = 0;
  /** Set whenever a handler passes its filter. */
  heard = false;
  readonly #engine: EventSource;

  constructor(engine: EventSource, kind: EventKind) {
    this.#engine = engine;
    this.kind = kind;
  }

  add(registration: Registration): void {
    const firstLast = registration.last ? -1 : this.registrations.findIndex(({ last }) => last);
    this.registrations = this.registrations.toSpliced(firstLast < 0 ? Infinity : firstLast, 0, registration);
  }

  remove(registration: Registration): void {
    registration.removed = true;
    this.registrations = this.registrations.filter(({ removed }) => !removed);
  }

  /** Advances an event's own tally, and gives the count that filters see. */
  nextCount(): number {
    const { counter } = this.kind;
    return counter === 'own' ? ++this.tally : this.#engine.state[counter];
  }

  /** Calls the handlers in order. Gives a promise only if one of them did. */
  emit(count: number, payload?: unknown): Promise<void> | undefined {
    const { registrations } = this;
    for (let index = 0; index < registrations.length; index++) {
      const result = this.#call(registrations[index]!, count, payload);
      if (isThenable(result)) return this.#finish(result, registrations, index + 1, count, payload);
    }
    return undefined;
  }

  emitSync(count: number, payload: unknown): void {
    for (const registration of this.registrations) {
      const result = this.#call(registration, count, payload);
      if (!isThenable(result)) continue;
      // The error below is the one to report; a later rejection must not end the process too.
      result.then(undefined, () => {});
      throw new TypeError(
        `Handler "${registration.name}" of ${this.kind.event.name} returned a promise, which fireSync cannot await. ` +
          'Make the handler synchronous, or use fire.',
      );
    }
  }

  #call({ removed, test, call }: Registration, count: number, payload: unknown): unknown {
    if (removed || (test !== undefined && !test(this.#engine, count))) return undefined;
    this.heard = true;
    return call(this.#engine, payload);
  }

  async #finish(
    pending: PromiseLike<unknown>,
    registrations: readonly Registration[],
    from: number,
    count: number,
    payload: unknown,
  ): Promise<void> {
    await pending;
    for (let index = from; index < registrations.length; index++) {
      const result = this.#call(registrations[index]!, count, payload);
      if (isThenable(result)) await result;
    }
  }
}
