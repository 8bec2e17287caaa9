import { checkArguments, mapLeaves, type Walk } from './map-leaves.ts';
import type { MappedCollection } from './mapped-collection.ts';
import { selector, type CollectionMatcher, type MatchedBy } from './matcher.ts';
import { Trail } from './trail.ts';

export interface ApplyToCollectionOptions<Skip = CollectionMatcher, IncludeNone extends boolean = boolean> {
  /** Values that are not given to the function although they match. Collections among them are still entered. */
  exclude?: Skip;
  /** If false, null and undefined are left out of the result; a field of an instance keeps its old value. Default: true. */
  includeNone?: IncludeNone;
  /** If true, a frozen instance with `collectionFields` is kept as it is instead of being an error. Default: false. */
  allowFrozen?: boolean;
}

/** A copy of `data` in which every value that `matcher` selects, at any depth, is replaced by `fn` of it. */
export function applyToCollection<
  Data,
  const Matcher extends CollectionMatcher,
  Result,
  const Skip extends CollectionMatcher = never,
  IncludeNone extends boolean = true,
>(
  data: Data,
  matcher: Matcher,
  fn: (value: MatchedBy<Matcher>) => Result,
  options?: ApplyToCollectionOptions<Skip, IncludeNone>,
): MappedCollection<Data, MatchedBy<Matcher>, Result, MatchedBy<Skip>, IncludeNone extends false ? true : false>;
export function applyToCollection(
  data: unknown,
  matcher: CollectionMatcher,
  fn: Walk['fn'],
  options: ApplyToCollectionOptions = {},
): unknown {
  checkArguments('applyToCollection', fn, options, ['exclude', 'includeNone', 'allowFrozen']);
  const { exclude, includeNone = true, allowFrozen = false } = options;
  return mapLeaves(data, { selects: selector(matcher, exclude), fn, includeNone, allowFrozen, trail: new Trail() });
}
