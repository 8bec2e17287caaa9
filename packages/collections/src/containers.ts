/**
 * Opts a class in to being entered. Set this property to `true` for all of an instance's own enumerable fields,
 * or to the names of some; the others are carried over as they are.
 */
export const collectionFields: unique symbol = Symbol.for('@x/collections.fields');

export type Entry = readonly [key: unknown, value: unknown];

/** How to read and rebuild one kind of collection. */
export interface Container {
  readonly name: string;
  keys(collection: object): unknown[];
  get(collection: object, key: unknown): unknown;
  /** A new collection like `original`, of its class, with these entries. No constructor of a subclass is run. */
  rebuild(original: object, entries: Entry[]): object;
}

const getProperty = (collection: object, key: unknown): unknown =>
  (collection as Record<PropertyKey, unknown>)[key as PropertyKey];

function ownKeys(object: object): PropertyKey[] {
  const symbols = Object.getOwnPropertySymbols(object).filter(
    (key) => key !== collectionFields && Object.prototype.propertyIsEnumerable.call(object, key),
  );
  return symbols.length > 0 ? [...Object.keys(object), ...symbols] : Object.keys(object);
}

/** Gives `copy` the class of `original`, and its own properties other than an array's items. */
function adopt(copy: object, original: object): object {
  const prototype = Object.getPrototypeOf(original);
  if (prototype === Object.getPrototypeOf(copy)) return copy;
  for (const key of Reflect.ownKeys(original)) {
    if (Array.isArray(original) && typeof key === 'string' && /^(\d+|length)$/.test(key)) continue;
    Object.defineProperty(copy, key, Object.getOwnPropertyDescriptor(original, key)!);
  }
  return Object.setPrototypeOf(copy, prototype);
}

export const ARRAY: Container = {
  name: 'an array',
  keys: (array) => [...(array as unknown[]).keys()],
  get: getProperty,
  rebuild: (original, entries) =>
    adopt(
      entries.map(([, value]) => value),
      original,
    ),
};

const MAP: Container = {
  name: 'a Map',
  keys: (map) => [...(map as Map<unknown, unknown>).keys()],
  get: (map, key) => (map as Map<unknown, unknown>).get(key),
  rebuild: (original, entries) => adopt(new Map(entries), original),
};

function rebuildPlain(original: object, entries: Entry[]): object {
  const prototype = Object.getPrototypeOf(original);
  const copy: Record<PropertyKey, unknown> = prototype === Object.prototype ? {} : Object.create(prototype);
  for (const [key, value] of entries as [PropertyKey, unknown][]) {
    // Assigning is faster, but a `__proto__` key must stay data.
    if (key in copy) Object.defineProperty(copy, key, { value, writable: true, enumerable: true, configurable: true });
    else copy[key] = value;
  }
  return copy;
}

const PLAIN: Container = {
  name: 'a plain object',
  keys: ownKeys,
  get: getProperty,
  rebuild: rebuildPlain,
};

export const INSTANCE: Container = {
  name: 'an instance with collectionFields',
  keys(instance) {
    const fields = Reflect.get(instance, collectionFields);
    return Array.isArray(fields) ? fields : ownKeys(instance);
  },
  get: getProperty,
  rebuild(original, entries) {
    const fields = entries.map(([key, value]) => [
      key,
      { value, writable: true, enumerable: true, configurable: true },
    ]);
    const properties = { ...Object.getOwnPropertyDescriptors(original), ...Object.fromEntries(fields) };
    return Object.create(Object.getPrototypeOf(original), properties);
  },
};

/** The kind of collection that `value` is, or undefined for a leaf. */
export function containerOf(value: unknown): Container | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  if (Array.isArray(value)) return ARRAY;
  if (value instanceof Map) return MAP;
  if (getProperty(value, collectionFields)) return INSTANCE;
  const prototype = Object.getPrototypeOf(value);
  // Not a comparison with Object.prototype, which differs between realms.
  return prototype === null || Object.getPrototypeOf(prototype) === null ? PLAIN : undefined;
}
