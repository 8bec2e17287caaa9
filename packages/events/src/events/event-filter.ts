import { checkOptionsObject } from '@x/options';
import { checkInteger, show } from '../checks.ts';
import type { AnyEngine } from '../engine.ts';
import { isThenable } from '../is-thenable.ts';

export type EventTest = (engine: object, count: number) => boolean;

interface RangeFilter {
  /** Pass at multiples of this count. With `before` or `after`, pass every so many counts from `after + 1`. */
  every?: number;
  /** Pass only at counts below this one. */
  before?: number;
  /** Pass only at counts above this one. */
  after?: number;
}

interface OnceFilter {
  /** Pass at this count, or at each of these. */
  once: number | readonly number[];
}

interface FunctionFilter {
  /** Pass when this synchronous function returns true. */
  eventFilter: (engine: AnyEngine, count: number) => boolean;
}

type Without<Other> = { [Key in keyof Other]?: undefined };

/** Selects some firings of an event by their count: the iteration, the epoch, or the event's own tally. */
export type EventFilter =
  | (RangeFilter & Without<OnceFilter & FunctionFilter>)
  | (OnceFilter & Without<RangeFilter & FunctionFilter>)
  | (FunctionFilter & Without<RangeFilter & OnceFilter>);

const ASYNC_FILTER = 'eventFilter must be synchronous: a promise is always truthy. Do async checks in the handler.';

/** Validates a filter and turns it into a test of the count. */
export function compileFilter(filter: EventFilter): EventTest {
  checkOptionsObject('An event filter', filter, ['every', 'once', 'before', 'after', 'eventFilter']);
  const { every, once, before, after, eventFilter } = filter;
  if ([eventFilter, once, every ?? before ?? after].filter((given) => given != null).length !== 1) {
    throw new RangeError(
      'An event filter takes exactly one of: eventFilter; once; any mix of every, before and after.',
    );
  }
  if (eventFilter != null) return functionTest(eventFilter);
  if (once != null) return onceTest(once);
  return rangeTest(filter);
}

function functionTest(eventFilter: FunctionFilter['eventFilter']): EventTest {
  if (typeof eventFilter !== 'function') {
    throw new TypeError(`eventFilter must be a function (engine, count) => boolean, but is ${show(eventFilter)}.`);
  }
  if (Object.prototype.toString.call(eventFilter) === '[object AsyncFunction]') throw new TypeError(ASYNC_FILTER);
  return (engine, count) => {
    const passes = eventFilter(engine as AnyEngine, count);
    if (isThenable(passes)) throw new TypeError(ASYNC_FILTER);
    return passes;
  };
}

function onceTest(once: number | readonly number[]): EventTest {
  const counts = new Set<unknown>(Array.isArray(once) ? once : [once]);
  if (counts.size === 0) throw new RangeError('once must list at least one count.');
  for (const count of counts) checkInteger('once', count, 1);
  return (_engine, count) => counts.has(count);
}

function rangeTest({ every, before, after }: RangeFilter): EventTest {
  const [stride, lower, upper] = [every ?? 1, after ?? 0, before ?? Infinity];
  checkInteger('every', stride, 1);
  checkInteger('after', lower, 0);
  if (before != null) checkInteger('before', before, 0);
  if (before == null && after == null) return (_engine, count) => count % stride === 0;
  return (_engine, count) => count > lower && count < upper && (count - lower - 1) % stride === 0;
}
