interface TypeByName {
  number: number;
  string: string;
  boolean: boolean;
  bigint: bigint;
  symbol: symbol;
  undefined: undefined;
  function: (...args: never[]) => unknown;
  object: object;
}

/** Described by its prototype, so that classes with private or abstract constructors count too. */
type Class = { prototype: unknown; [Symbol.hasInstance](value: unknown): boolean };

type SingleMatcher = keyof TypeByName | Class | { is(value: unknown): boolean };

/** Selects values: a class, a `typeof` name, `{ is: typeGuard }`, or an array of these. */
export type CollectionMatcher = SingleMatcher | readonly SingleMatcher[];

/** The type of the values that a matcher selects. */
export type MatchedBy<Matcher> = Matcher extends readonly (infer Each)[]
  ? MatchedBy<Each>
  : Matcher extends keyof TypeByName
    ? TypeByName[Matcher]
    : Matcher extends NumberConstructor | StringConstructor | BooleanConstructor
      ? ReturnType<Matcher>
      : Matcher extends Class
        ? Matcher['prototype']
        : Matcher extends { is(value: unknown): value is infer Guarded }
          ? Guarded
          : unknown;

export type Predicate = (value: unknown) => boolean;

const TYPE_NAMES = ['number', 'string', 'boolean', 'bigint', 'symbol', 'undefined', 'function', 'object'];
// `1 instanceof Number` is false, which nobody who writes `Number` here means.
const WRAPPERS = new Map<unknown, string>([
  [Number, 'number'],
  [String, 'string'],
  [Boolean, 'boolean'],
]);

export function selector(matcher: CollectionMatcher, exclude: CollectionMatcher | undefined): Predicate {
  const matches = toPredicate(matcher);
  if (exclude == null) return matches;
  const excluded = toPredicate(exclude);
  return (value) => matches(value) && !excluded(value);
}

function toPredicate(given: unknown): Predicate {
  const matcher = WRAPPERS.get(given) ?? given;
  if (Array.isArray(matcher)) {
    const predicates = matcher.map(toPredicate);
    return (value) => predicates.some((matches) => matches(value));
  }
  if (TYPE_NAMES.includes(matcher as string)) return (value) => typeof value === matcher && value !== null;
  if (typeof matcher === 'function' && matcher.prototype) return (value) => value instanceof matcher;
  const guard = matcher as { is?: Predicate } | null | undefined;
  if (typeof guard?.is === 'function') return (value) => guard.is!(value);
  const shown =
    typeof matcher === 'function' ? 'a bare function' : typeof matcher === 'string' ? `"${matcher}"` : matcher;
  throw new TypeError(
    `A matcher is a class, a typeof name (${TYPE_NAMES.join(', ')}), { is: typeGuard } or an array of these, ` +
      `but got ${String(shown)}.`,
  );
}
