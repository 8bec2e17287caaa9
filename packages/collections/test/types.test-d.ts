import { expectTypeOf, test } from 'vitest';
import { applyToCollection, applyToCollections, collectionFields, isNdArray, type NdArray } from '../src/index.ts';

interface Batch {
  x: NdArray;
  ids?: number[];
  pair: [number, string];
  byName: Map<string, number>;
  when: Date;
}
declare const batch: Batch;
declare class Tensor {
  private constructor();
  size: number;
  dispose(): void;
}
declare const tensor: Tensor;
declare class Variable extends Error {
  trainable: true;
}
declare class Sample {
  readonly [collectionFields]: readonly ['x'];
  x: number;
  id: number;
}
type Json = number | string | Json[] | { [key: string]: Json };

test('the result has the mapped types in the same structure', () => {
  const texts = applyToCollection(batch, 'number', (value) => value.toFixed());
  expectTypeOf(texts.ids).toEqualTypeOf<string[] | undefined>();
  expectTypeOf(texts.pair).toEqualTypeOf<[string, string]>();
  expectTypeOf(texts.byName).toEqualTypeOf<Map<string, string>>();
  expectTypeOf(texts.when).toEqualTypeOf<Date>();
  expectTypeOf(texts.x.data).toEqualTypeOf<NdArray['data']>();

  expectTypeOf(applyToCollection(batch, { is: isNdArray }, () => tensor).x).toEqualTypeOf<Tensor>();
  expectTypeOf(applyToCollection({ a: [tensor], n: 1 }, Tensor, ({ size }) => size > 0)).toEqualTypeOf<{
    a: boolean[];
    n: number;
  }>();
  expectTypeOf(applyToCollection([tensor], 'number', String)).toEqualTypeOf<Tensor[]>();
  expectTypeOf(applyToCollection([new Float32Array()], Float32Array, ({ length }) => length)).toEqualTypeOf<number[]>();
  expectTypeOf(applyToCollection(1 as unknown, 'number', String)).toBeUnknown();
  expectTypeOf(applyToCollection(1 as Json, 'number', String)).not.toBeAny();
  applyToCollection(batch, ['string', Date], (value) => expectTypeOf(value).toEqualTypeOf<string | Date>());
});

test('fields and options narrow what is mapped', () => {
  const sample = applyToCollection(new Sample(), 'number', String);
  expectTypeOf([sample.x, sample.id] as const).toEqualTypeOf<readonly [string, number]>();

  const excluded = applyToCollection({ a: new Error(), b: new Variable() }, Error, () => 0, { exclude: Variable });
  expectTypeOf(excluded.a).toEqualTypeOf<number>();
  expectTypeOf(excluded.b).toExtend<Variable>();

  const dropped = applyToCollection({ a: 1, b: [1], c: 'c' }, 'number', (n) => (n > 0 ? n : null), {
    includeNone: false,
  });
  expectTypeOf(dropped).toEqualTypeOf<{ a?: number; b: number[]; c: string }>();
});

test('two collections are mapped in pairs', () => {
  expectTypeOf(applyToCollections({ a: [1], s: 's' }, { a: [2], s: 't' }, 'number', (a, b) => a > b)).toEqualTypeOf<{
    a: boolean[];
    s: string;
  }>();
  applyToCollections({ a: tensor }, { a: 'name' }, Tensor, (_a, b) => expectTypeOf(b).toEqualTypeOf<string>());
  applyToCollections(batch.pair, batch.pair, 'number', (_a, b) => expectTypeOf(b).toEqualTypeOf<number>());
  applyToCollections([1], [1] as number[] | null, 'number', (_a, b) =>
    expectTypeOf(b).toEqualTypeOf<number | undefined>(),
  );
  expectTypeOf(applyToCollections(null, [1], 'number', (a) => `${a}`)).toEqualTypeOf<string[]>();
  expectTypeOf(applyToCollections(1 as Json, 1 as Json, 'number', (a) => a)).not.toBeAny();
});

test('misuse does not compile', () => {
  // @ts-expect-error not a typeof name
  applyToCollection(batch, 'integer', () => 0);
  // @ts-expect-error the function takes what the matcher does not select
  applyToCollection(batch, 'number', (value: string) => value);
  // @ts-expect-error an unknown option
  applyToCollection(batch, 'number', String, { wrongDtype: 'string' });
  // @ts-expect-error an option of the other function
  applyToCollections([1], [2], 'number', String, { includeNone: false });
});
