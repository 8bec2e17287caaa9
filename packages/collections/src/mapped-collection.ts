import type { collectionFields } from './containers.ts';

export type Nullish = null | undefined;
type Callable = (...args: never[]) => unknown;

/** Types cannot tell a class from an interface, so one with methods is taken for a class, which is a leaf. */
type IsEntered<Value> =
  Value extends Record<string, unknown>
    ? true
    : Value extends Callable
      ? false
      : [Extract<Value[keyof Value], Callable>] extends [never]
        ? true
        : false;

type FieldsOf<Value, Fields> = Fields extends readonly (infer Name)[] ? Name : keyof Value;

/**
 * The type of `Data` once every `From` in it that is not a `Skip` has become a `To`.
 * With `DropNone`, null and undefined are left out.
 */
export type MappedCollection<Data, From, To, Skip = never, DropNone extends boolean = false> = unknown extends Data
  ? unknown
  : Data extends Skip
    ? Entered<Data, From, To, Skip, DropNone>
    : Data extends From
      ? To
      : Entered<Data, From, To, Skip, DropNone>;

type Entered<Data, From, To, Skip, DropNone extends boolean> = Data extends readonly unknown[]
  ? DropNone extends true
    ? NonNullable<MappedCollection<Data[number], From, To, Skip, true>>[]
    : Data[number][] extends Data
      ? // Unlike the mapping of a tuple, this form is lazy, which recursive types need.
        MappedCollection<Data[number], From, To, Skip>[]
      : { [Index in keyof Data]: MappedCollection<Data[Index], From, To, Skip> }
  : Data extends ReadonlyMap<infer Key, infer Value>
    ? Map<Key, Exclude<MappedCollection<Value, From, To, Skip, DropNone>, DropNone extends true ? Nullish : never>>
    : Data extends { readonly [collectionFields]: infer Fields }
      ? MappedInstance<Data, FieldsOf<Data, Fields>, From, To, Skip, DropNone>
      : Data extends object
        ? IsEntered<Data> extends true
          ? DropNone extends true
            ? WithoutNone<{ [Key in keyof Data]: MappedCollection<Data[Key], From, To, Skip, true> }>
            : { [Key in keyof Data]: MappedCollection<Data[Key], From, To, Skip> }
          : Data
        : Data;

type MappedInstance<Data, Names, From, To, Skip, DropNone extends boolean> = {
  [Key in keyof Data]: Key extends Exclude<Names, typeof collectionFields>
    ? OldIfNone<MappedCollection<Data[Key], From, To, Skip, DropNone>, Data[Key], DropNone>
    : Data[Key];
};

type OldIfNone<New, Old, DropNone> = DropNone extends true ? (New extends Nullish ? Old : New) : New;

/** Makes the fields that may be null or undefined optional instead. */
type WithoutNone<Fields> = Flatten<
  { [Key in keyof Fields as [Extract<Fields[Key], Nullish>] extends [never] ? Key : never]: Fields[Key] } & {
    [Key in keyof Fields as [Extract<Fields[Key], Nullish>] extends [never] ? never : Key]?: NonNullable<Fields[Key]>;
  }
>;

type Flatten<Fields> = { [Key in keyof Fields]: Fields[Key] };

/** The values of `Second` that stand where `First` has a `From`; undefined where either side may be missing. */
export type Counterpart<First, Second, From, Depth extends unknown[] = []> = Depth['length'] extends 8
  ? From
  : unknown extends First | Second
    ? From
    : First extends Nullish
      ? Second extends Nullish
        ? never
        : undefined
      : Second extends Nullish
        ? undefined
        : First extends From
          ? Second
          : [First, Second] extends [readonly (infer A)[], readonly (infer B)[]]
            ? '0' extends keyof First & keyof Second
              ? FieldCounterpart<First, Second, keyof First & `${number}`, From, [...Depth, 0]>
              : Counterpart<A, B, From, [...Depth, 0]>
            : [First, Second] extends [ReadonlyMap<unknown, infer A>, ReadonlyMap<unknown, infer B>]
              ? Counterpart<A, B, From, [...Depth, 0]>
              : First extends object
                ? First extends { readonly [collectionFields]: unknown }
                  ? FieldCounterpart<First, Second, keyof First, From, [...Depth, 0]>
                  : IsEntered<First> extends true
                    ? FieldCounterpart<First, Second, keyof First, From, [...Depth, 0]>
                    : never
                : never;

type FieldCounterpart<First, Second, Key, From, Depth extends unknown[]> = Key extends keyof First & keyof Second
  ? Counterpart<First[Key], Second[Key], From, Depth>
  : never;
