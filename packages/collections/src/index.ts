export { applyToCollection, type ApplyToCollectionOptions } from './apply-to-collection.ts';
export { applyToCollections, type ApplyToCollectionsOptions } from './apply-to-collections.ts';
export { collectionFields } from './containers.ts';
export type { MappedCollection } from './mapped-collection.ts';
export type { CollectionMatcher, MatchedBy } from './matcher.ts';
export { isNdArray, type BigIntArray, type NdArray, type TypedArray } from './nd-array.ts';
