import { show } from '../checks.ts';
import { compileFilter, type EventFilter, type EventTest } from './event-filter.ts';

declare const types: unique symbol;

/** The fields of the state that only some events find filled in. */
export type IterationField = 'batch' | 'output';

/** What handlers attach to: an event, filtered or not. `Ready` names the state's fields that are set when it fires. */
export interface FilteredEvent<Payload = void, Ready extends IterationField = never> {
  /** Such as `'EPOCH_COMPLETED'`. */
  readonly name: string;
  /** Such as `'epoch_completed'`. */
  readonly value: string;
  readonly [types]: { payload: Payload; ready: (field: Ready) => void };
}

/** An event. Call it with a filter to select some of its firings. */
export interface EngineEvent<Payload = void, Ready extends IterationField = never> extends FilteredEvent<
  Payload,
  Ready
> {
  (filter: EventFilter): FilteredEvent<Payload, Ready>;
}

/** One event, or a union from `anyOf`. */
export type EventSelector<Payload = unknown, Ready extends IterationField = never> =
  FilteredEvent<Payload, Ready> | readonly FilteredEvent<Payload, Ready>[];

/** The identity that an event shares with its filtered forms. */
export interface EventKind {
  readonly event: FilteredEvent<unknown>;
  /** Where its count comes from: a field of the state, or its own tally. */
  readonly counter: 'iteration' | 'epoch' | 'own';
  /** Its name in a state dict. */
  readonly key: string;
}

interface EventDetails {
  readonly kind: EventKind;
  readonly test?: EventTest;
}

const details = new WeakMap<object, EventDetails>();

export function detailsOf(event: unknown): EventDetails {
  const found = details.get(event as object);
  if (found) return found;
  throw new TypeError(`Expected an event, such as Events.STARTED or one from defineEvent(), but got ${show(event)}.`);
}

function label(callable: object, name: string, value: string, text: string): FilteredEvent<unknown> {
  const properties = { name: { value: name }, value: { value }, toString: { value: () => text } };
  return Object.freeze(Object.defineProperties(callable, properties)) as FilteredEvent<unknown>;
}

export function createEvent<Payload = void, Ready extends IterationField = never>(
  name: string,
  counter: EventKind['counter'],
  custom = false,
): EngineEvent<Payload, Ready> {
  const [value, text] = custom ? [name, name] : [name.toLowerCase(), `Events.${name}`];
  const withFilter = (filter: EventFilter): FilteredEvent<unknown> => {
    const test = compileFilter(filter);
    const refuse = (): never => {
      throw new TypeError(`${text} already has a filter. Put every, before and after in one call, or use eventFilter.`);
    };
    const filtered = label(refuse, name, value, `${text}(filtered)`);
    details.set(filtered, { kind, test });
    return filtered;
  };
  const event = label(withFilter, name, value, text);
  const kind: EventKind = { event, counter, key: custom ? `custom:${name}` : name };
  details.set(event, { kind });
  return event as EngineEvent<Payload, Ready>;
}

/** Makes an event of your own, to fire with `engine.fire`. It is distinct from any other, whatever its name. */
export function defineEvent<Payload = void>(name: string): EngineEvent<Payload> {
  if (typeof name !== 'string' || name === '') {
    throw new TypeError(`An event's name must be a non-empty string, but is ${show(name)}.`);
  }
  return createEvent(name, 'own', true);
}

type PayloadOf<Selector> = Selector extends EventSelector<infer Payload> ? Payload : never;

/** A union of events: a handler attached to it runs at each. The union is a frozen array. */
export function anyOf<Selectors extends readonly EventSelector[]>(
  ...events: Selectors
): readonly FilteredEvent<PayloadOf<Selectors[number]>>[] {
  return Object.freeze(membersOf(events.flat())) as readonly FilteredEvent<PayloadOf<Selectors[number]>>[];
}

export function membersOf(selector: unknown): FilteredEvent<unknown>[] {
  const members = Array.isArray(selector) ? [...selector] : [selector];
  if (members.length === 0) throw new RangeError('A union needs at least one event.');
  members.forEach(detailsOf);
  return members;
}
