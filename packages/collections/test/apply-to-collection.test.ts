import { runInNewContext } from 'node:vm';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applyToCollection, applyToCollections, collectionFields, isNdArray } from '../src/index.ts';

const double = (value) => value * 2;
const add = (first, second) => first + second;
const nest = (depth) => Array.from({ length: depth }).reduce((inner) => [inner], 1);

class Sample {
  [collectionFields] = ['x', 'y'];
  constructor(x, y, id = 7) {
    Object.assign(this, { x, y, id });
  }
}

describe('applyToCollection', () => {
  test('enters arrays, plain objects and Maps, and leaves its input alone', () => {
    const key = Symbol('key');
    const build = (one, two) => ({ b: [one, 'text', null], a: new Map([[3, { [key]: two }]]) });
    const data = Object.freeze(build(1, 2));
    expect(applyToCollection(data, 'number', double)).toStrictEqual(build(2, 4));
    expect(data).toStrictEqual(build(1, 2));
    expect(applyToCollection(3, 'number', double)).toBe(6);
    expect(applyToCollection(runInNewContext('({ a: [1] })'), 'number', double).a[0]).toBe(2);
  });

  test('agrees with a JSON reviver on any JSON value', () => {
    const agrees = (text) => {
      const expected = JSON.parse(text, (_key, value) => (typeof value === 'string' ? value.length : value));
      expect(JSON.stringify(applyToCollection(JSON.parse(text), 'string', ({ length }) => length))).toBe(
        JSON.stringify(expected),
      );
    };
    fc.assert(fc.property(fc.json(), agrees), { seed: 1 });
  });

  test('typed arrays, strings, Sets and other classes are leaves', () => {
    const leaves = [
      Float32Array.of(1),
      'ab',
      new Set([1]),
      new Date(0),
      new (class {
        x = 1;
      })(),
    ];
    applyToCollection(leaves, 'number', double).forEach((leaf, index) => expect(leaf).toBe(leaves[index]));
  });

  test.each([
    ['a class', Date, [1]],
    ['a wrapper class', Number, [0]],
    ['a guard', { is: isNdArray }, [3]],
    ['several', ['string', Date, [{ is: (value) => value === null }]], [1, 2, 4]],
  ])('matches by %s', (_name, matcher, hits) => {
    const data = [1, new Date(0), 'a', { data: Int32Array.of(), shape: [] }, null];
    expect(applyToCollection(data, matcher, () => 'hit')).toEqual(
      data.map((item, index) => (hits.includes(index) ? 'hit' : item)),
    );
  });

  test('a match is not entered, but an excluded match is', () => {
    class Row extends Array {}
    const result = applyToCollection(Row.of([1, 2], [3]), Array, ({ length }) => length, { exclude: Row });
    expect(result).toStrictEqual(Row.of(2, 1));
  });

  test('subclasses keep their class and their own fields', () => {
    class Pair extends Array {
      constructor(first, second) {
        super();
        this.push(first, second);
        this.label = 'pair';
      }
    }
    class Tally extends Map {
      constructor({ fallback }) {
        super();
        this.fallback = fallback;
      }
    }
    const bare = Object.assign(Object.create(null), { a: 1 });
    const result = applyToCollection([new Pair(1, 2), new Tally({ fallback: 5 }).set('a', 1), bare], 'number', double);
    expect(result[0]).toStrictEqual(new Pair(2, 4));
    expect([result[1] instanceof Tally, result[1].fallback, result[1].get('a')]).toEqual([true, 5, 2]);
    expect(Object.getPrototypeOf(result[2])).toBeNull();
  });

  test('a class opts in with some or all of its fields', () => {
    class Point {
      x = 1;
      get [collectionFields]() {
        return true;
      }
    }
    const [sample, point] = applyToCollection([new Sample(1, [2]), new Point()], 'number', double);
    expect(sample).toStrictEqual(new Sample(2, [4], 7));
    expect([point instanceof Point, point.x]).toEqual([true, 2]);
  });

  test('includeNone: false drops null and undefined, but an instance keeps its old value', () => {
    const data = { list: [1, 2, null], map: new Map([['a', 1]]), one: 1, sample: new Sample(1, 2) };
    const dropOne = (value) => (value === 1 ? undefined : 0);
    expect(applyToCollection(data, 'number', dropOne, { includeNone: false })).toStrictEqual({
      list: [0],
      map: new Map(),
      sample: new Sample(1, 0),
    });
    expect(applyToCollection(data, 'number', dropOne).list).toEqual([undefined, 0, null]);
  });

  test('a frozen instance is an error, or with allowFrozen is kept as it is', () => {
    const data = { sample: Object.freeze(new Sample(1, 2)), n: 1 };
    expect(() => applyToCollection(data, 'number', double)).toThrow(/data.sample is frozen.*allowFrozen/);
    expect(applyToCollection(data, 'number', double, { allowFrozen: true })).toEqual({
      sample: new Sample(1, 2),
      n: 2,
    });
  });

  test('a __proto__ key is data', () => {
    const data = JSON.parse('{"__proto__":{"n":1}}');
    for (const result of [applyToCollection(data, 'number', double), applyToCollections(data, data, 'number', add)]) {
      expect([JSON.stringify(result), result.n]).toEqual(['{"__proto__":{"n":2}}', undefined]);
    }
  });

  test.each([
    [[1, 'numbr', double], /but got "numbr"/],
    [[1, (value) => value > 0, double], /\{ is: typeGuard \}.*bare function/],
    [[1, 'number'], /fn must be a function/],
    [[1, 'number', double, { wrongDtype: 'string' }], /no option "wrongDtype"/],
  ])('refuses misuse %#', (args, message) => expect(() => applyToCollection(...args)).toThrow(message));
});

describe('applyToCollections', () => {
  test("pairs by name, in the first's order, and takes other leaves from the first", () => {
    const first = {
      b: [1, 'first'],
      a: new Map([
        ['x', 1],
        ['y', 2],
      ]),
      none: null,
      sample: new Sample(null, 1),
    };
    const second = {
      sample: new Sample(null, 5, 8),
      none: null,
      a: new Map([
        ['y', 20],
        ['x', 10],
      ]),
      b: [3, 'second'],
    };
    const result = applyToCollections(first, second, 'number', add);
    expect(Object.keys(result)).toEqual(['b', 'a', 'none', 'sample']);
    expect([result.b, [...result.a], result.sample]).toStrictEqual([
      [4, 'first'],
      [
        ['x', 11],
        ['y', 22],
      ],
      new Sample(null, 6, 7),
    ]);
  });

  test("where one side is missing, the function gets the other's values alone", () => {
    const list = (...values) => values;
    expect(applyToCollections(null, [1], 'number', list)).toEqual([[1]]);
    expect(applyToCollections({ a: 1, b: null, c: 3 }, { a: undefined, b: 2, c: 4 }, 'number', list)).toEqual({
      a: [1],
      b: [2],
      c: [3, 4],
    });
    expect(applyToCollections(null, null, 'number', list)).toBeNull();
  });

  test('excludes values', () => {
    const exclude = { is: Number.isInteger };
    expect(applyToCollections([1, 0.5], [1, 1], 'number', add, { exclude })).toEqual([1, 1.5]);
  });

  test.each([
    [{ a: [1] }, { a: [1, 2] }, 'arrays at data.a have different sizes: 1 and 2'],
    [[{ x: undefined }], [{}], 'data[0].x is missing from the second'],
    [new Map(), new Map([['a b', 1]]), 'data["a b"] is missing from the first'],
    [{ a: [1] }, { a: { 0: 1 } }, 'data.a: the first has an array and the second a plain object'],
    [{ a: 1 }, { a: [1] }, 'data.a: the first has a leaf and the second an array'],
    [[Object.freeze(new Sample(1, 1))], [new Sample(1, 1)], 'data[0] is frozen'],
  ])('a mismatch throws with its path: %#', (first, second, message) => {
    expect(() => applyToCollections(first, second, 'number', add)).toThrow(message);
  });
});

describe.each([
  ['applyToCollection', (data) => applyToCollection(data, 'number', double)],
  ['applyToCollections', (data) => applyToCollections(data, data, 'number', add)],
])('limits of %s', (_name, apply) => {
  test('a cycle is an error with its path; a shared value is not', () => {
    const shared = [1];
    const data = { a: shared, b: [shared] };
    expect(apply(data)).toEqual({ a: [2], b: [[2]] });
    data.b.push(data);
    expect(() => apply(data)).toThrow('contains itself at data.b[1]');
  });

  test('1000 levels work, and more are refused', () => {
    expect(apply(nest(1000)).flat(Infinity)).toEqual([2]);
    for (const depth of [1001, 100_000]) expect(() => apply(nest(depth))).toThrow(/more than 1000 levels/);
  });

  test('a long array works', () => expect(apply(Array(200_000).fill(1)).at(-1)).toBe(2));
});

test('isNdArray wants a typed array and a shape', () => {
  const shape = [1];
  const values = [
    { data: Uint8Array.of(1), shape },
    { data: [1], shape },
    { data: new DataView(new ArrayBuffer(1)), shape },
    { data: Uint8Array.of(1) },
    null,
  ];
  expect(values.map(isNdArray)).toEqual([true, false, false, false, false]);
});
