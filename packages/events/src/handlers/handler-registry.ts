import { checkOptionsObject } from '@x/options';
import { show } from '../checks.ts';
import { detailsOf, membersOf, type EventKind, type FilteredEvent } from '../events/engine-event.ts';
import { isThenable } from '../is-thenable.ts';
import { Channel, type EventSource, type Handler, type Registration } from './channel.ts';
import { removableHandle, type RemovableHandle } from './removable-handle.ts';

export interface EventHandlerOptions {
  /** Run after the ordinary handlers of the event, whenever those are added. */
  last?: boolean;
  /** What observers and errors call the handler. Default: the function's name. */
  name?: string;
}

/** Told how many milliseconds each call of a handler took, the wait for its promise included. */
export type HandlerObserver = (name: string, event: FilteredEvent<unknown>, ms: number) => void;

/** Tallies by event name. Events that share a name are listed in the order in which the engine met them. */
export type EventTallies = Record<string, number[]>;

/** All the handlers of one engine. */
export class HandlerRegistry {
  readonly #engine: EventSource;
  readonly #channels = new Map<EventKind, Channel>();
  readonly #observers = new Set<{ observer: HandlerObserver }>();
  /** Loaded tallies of events that this engine has not met yet. */
  #unclaimed = new Map<string, number[]>();

  constructor(engine: EventSource) {
    this.#engine = engine;
  }

  channel(event: unknown): Channel {
    const { kind } = detailsOf(event);
    let channel = this.#channels.get(kind);
    if (!channel) {
      channel = new Channel(this.#engine, kind);
      this.#claimTally(channel);
      this.#channels.set(kind, channel);
    }
    return channel;
  }

  /** The channel of an event that a user fires. */
  channelToFire(event: unknown): Channel {
    const { kind, test } = detailsOf(event);
    if (test) throw new TypeError(`Fire ${kind.event.name} without a filter: filters belong in engine.on().`);
    return this.channel(event);
  }

  add(selector: unknown, handler: Handler, options: EventHandlerOptions): RemovableHandle {
    const events = membersOf(selector);
    if (typeof handler !== 'function') {
      throw new TypeError(`A handler must be a function (engine, payload) => ..., but is ${show(handler)}.`);
    }
    checkOptionsObject('engine.on()', options, ['last', 'name']);
    const { last = false, name = handler.name || 'anonymous' } = options;
    const removers = events.map((event) => {
      const channel = this.channel(event);
      const registration = { handler, name, test: detailsOf(event).test, last, call: handler, removed: false };
      this.#wire(channel, registration);
      channel.add(registration);
      return () => channel.remove(registration);
    });
    return removableHandle(() => removers.splice(0).forEach((remove) => remove()));
  }

  find(selector: unknown, handler?: unknown): [Channel, Registration][] {
    return membersOf(selector).flatMap((event) => {
      const channel = this.channel(event);
      return channel.registrations
        .filter((registration) => handler === undefined || registration.handler === handler)
        .map((registration): [Channel, Registration] => [channel, registration]);
    });
  }

  observe(observer: HandlerObserver): RemovableHandle {
    if (typeof observer !== 'function') {
      throw new TypeError(`An observer must be a function (name, event, ms) => ..., but is ${show(observer)}.`);
    }
    const entry = { observer };
    this.#observers.add(entry);
    this.#wireAll();
    return removableHandle(() => {
      if (this.#observers.delete(entry)) this.#wireAll();
    });
  }

  tallies(): EventTallies {
    const tallies = new Map<string, number[]>();
    const append = (key: string, counts: number[]): unknown =>
      tallies.set(key, [...(tallies.get(key) ?? []), ...counts]);
    for (const { kind, tally } of this.#channels.values()) append(kind.key, [tally]);
    for (const [key, counts] of this.#unclaimed) append(key, counts);
    return Object.fromEntries([...tallies].filter(([, counts]) => counts.some((count) => count > 0)));
  }

  loadTallies(tallies: EventTallies): void {
    this.#unclaimed = new Map(Object.entries(tallies).map(([key, counts]) => [key, [...counts]]));
    for (const channel of this.#channels.values()) this.#claimTally(channel);
  }

  #claimTally(channel: Channel): void {
    channel.tally = this.#unclaimed.get(channel.kind.key)?.shift() ?? 0;
  }

  #wireAll(): void {
    for (const channel of this.#channels.values()) {
      for (const registration of channel.registrations) this.#wire(channel, registration);
    }
  }

  #wire(channel: Channel, registration: Registration): void {
    const { handler, name } = registration;
    const timed: Handler = (engine, payload) => {
      const start = performance.now();
      const report = (): void => {
        const ms = performance.now() - start;
        for (const { observer } of this.#observers) observer(name, channel.kind.event, ms);
      };
      const result = handler(engine, payload);
      return isThenable(result) ? result.then(report) : report();
    };
    registration.call = this.#observers.size > 0 ? timed : handler;
  }
}
