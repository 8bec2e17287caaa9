import { ARRAY, containerOf, INSTANCE, type Container, type Entry } from './containers.ts';
import { checkArguments, frozenError, mapLeaves, type Walk } from './map-leaves.ts';
import type { Counterpart, MappedCollection, Nullish } from './mapped-collection.ts';
import { selector, type CollectionMatcher, type MatchedBy } from './matcher.ts';
import { Trail } from './trail.ts';

export interface ApplyToCollectionsOptions<Skip = CollectionMatcher> {
  /** Values of the first collection that are not given to the function although they match. */
  exclude?: Skip;
}

/**
 * Zips two collections of the same structure: `fn` gets each value of `first` that `matcher` selects, and the value
 * at the same place in `second`. Where one side is null or undefined, `fn` gets the other side's values alone.
 */
export function applyToCollections<
  First,
  Second,
  const Matcher extends CollectionMatcher,
  Result,
  const Skip extends CollectionMatcher = never,
>(
  first: First,
  second: Second,
  matcher: Matcher,
  fn: (first: MatchedBy<Matcher>, second: Counterpart<First, Second, MatchedBy<Matcher>>) => Result,
  options?: ApplyToCollectionsOptions<Skip>,
): MappedCollection<First extends Nullish ? Second : First, MatchedBy<Matcher>, Result, MatchedBy<Skip>>;
export function applyToCollections(
  first: unknown,
  second: unknown,
  matcher: CollectionMatcher,
  fn: (first: never, second: never) => unknown,
  options: ApplyToCollectionsOptions = {},
): unknown {
  checkArguments('applyToCollections', fn, options, ['exclude']);
  const selects = selector(matcher, options.exclude);
  return zip(first, second, {
    selects,
    fn: fn as Walk['fn'],
    includeNone: true,
    allowFrozen: false,
    trail: new Trail(),
  });
}

function zip(first: unknown, second: unknown, walk: Walk): unknown {
  if (first == null && second == null) return first;
  if (first == null || second == null) return mapLeaves(first ?? second, walk);

  const { selects, fn, trail } = walk;
  const [container, other] = [containerOf(first), containerOf(second)];
  const selected = selects(first);
  if (selected && (container || !other || selects(second))) return fn(first, second);
  if (container !== other) {
    throw new TypeError(
      `The collections differ at ${trail}: the first has ${container?.name ?? 'a leaf'} and the second ` +
        `${other?.name ?? 'a leaf'}. They must have the same structure.`,
    );
  }
  if (!container) return first;
  if (container === INSTANCE && Object.isFrozen(first)) throw frozenError(trail, 'or match it as a whole');

  const entries: Entry[] = [];
  for (const key of enterBoth(container, first, second, trail)) {
    trail.moveTo(key);
    entries.push([key, zip(container.get(first, key), container.get(second, key), walk)]);
  }
  trail.leave();
  return container.rebuild(first, entries);
}

/** Gives the first collection's keys, once it is sure that the second has just those. */
function enterBoth(container: Container, first: object, second: object, trail: Trail): unknown[] {
  const [keys, otherKeys] = [container.keys(first), container.keys(second)];
  if (container === ARRAY && keys.length !== otherKeys.length) {
    throw new RangeError(`The arrays at ${trail} have different sizes: ${keys.length} and ${otherKeys.length}.`);
  }
  trail.enter(first);
  if (container === ARRAY) return keys;

  const missing = (key: unknown, side: string): RangeError => {
    trail.moveTo(key);
    return new RangeError(`${trail} is missing from the ${side} collection. Both must have the same keys.`);
  };
  const unpaired = new Set(otherKeys);
  for (const key of keys) if (!unpaired.delete(key)) throw missing(key, 'second');
  for (const key of unpaired) throw missing(key, 'first');
  return keys;
}
