import { checkOptionNames } from '@x/options';
import { containerOf, INSTANCE, type Entry } from './containers.ts';
import type { Predicate } from './matcher.ts';
import type { Trail } from './trail.ts';

export interface Walk {
  readonly selects: Predicate;
  readonly fn: (...values: unknown[]) => unknown;
  readonly includeNone: boolean;
  readonly allowFrozen: boolean;
  readonly trail: Trail;
}

export function mapLeaves(data: unknown, walk: Walk): unknown {
  const { selects, fn, trail } = walk;
  if (selects(data)) return fn(data);
  const container = containerOf(data);
  if (!container) return data;
  const collection = data as object;
  if (container === INSTANCE && Object.isFrozen(collection)) {
    if (walk.allowFrozen) return collection;
    throw frozenError(trail, 'or pass allowFrozen: true to keep it as it is');
  }

  trail.enter(collection);
  const entries: Entry[] = [];
  for (const key of container.keys(collection)) {
    trail.moveTo(key);
    const value = mapLeaves(container.get(collection, key), walk);
    if (walk.includeNone || value != null) entries.push([key, value]);
  }
  trail.leave();
  return container.rebuild(collection, entries);
}

export function frozenError(trail: Trail, otherCure: string): TypeError {
  return new TypeError(
    `The instance at ${trail} is frozen, so its fields may not change. Pass one that is not, ${otherCure}.`,
  );
}

export function checkArguments(owner: string, fn: unknown, options: object, known: readonly string[]): void {
  if (typeof fn !== 'function') throw new TypeError(`fn must be a function, but is of type ${typeof fn}.`);
  checkOptionNames(owner, options, known);
}
