import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { collate, DataLoader, inMemory, padCollate, randomSplit, splitIndices, subset } from '../src/index.ts';
import { passOf, range, sorted } from './support.ts';

const floats = (values, shape = [values.length]) => ({ data: Float32Array.from(values), shape });

describe('splits', () => {
  test('shuffled parts never share a row, in any epoch', async () => {
    const { train, val } = randomSplit(range(50), { train: 0.8, val: 0.2 }, { seed: 3 });
    const loaders = [train, val].map((part) => new DataLoader(part, { shuffle: true, batchSize: 7 }));
    for (let epoch = 0; epoch < 3; epoch++) {
      const [trained, validated] = [(await passOf(loaders[0])).flat(), (await passOf(loaders[1])).flat()];
      expect(sorted(validated)).toEqual(sorted(val.indices));
      expect(sorted([...trained, ...validated])).toEqual(range(50));
    }
  });

  test('parts have their exact counts, and each label its share to within two samples', () => {
    const counts = fc.array(fc.nat(40), { minLength: 1, maxLength: 3 });
    const holds = (sizes, classes, seed) => {
      const length = sizes.reduce((a, b) => a + b);
      const stratify = range(length).map((index) => Math.floor(Math.sqrt(index)) % classes);
      const parts = splitIndices(length, sizes, { seed, stratify });
      expect(parts.map((part) => part.length)).toEqual(sizes);
      expect(sorted(parts.flatMap((part) => [...part]))).toEqual(range(length));
      for (const label of new Set(stratify)) {
        const count = (indices) => indices.filter((index) => stratify[index] === label).length;
        const errors = parts.map((part) => Math.abs(count(part) - (count(range(length)) * part.length) / length));
        expect(Math.max(...errors)).toBeLessThan(2);
      }
    };
    fc.assert(fc.property(counts, fc.integer({ min: 1, max: 6 }), fc.nat(), holds), { seed: 1 });
  });

  test('fractions are rounded so that no sample is lost, and the seed decides', () => {
    expect(splitIndices(11, [0.7, 0.2, 0.1]).map(({ length }) => length)).toEqual([8, 2, 1]);
    expect(splitIndices(20, [0.5, 0.5])).toEqual(splitIndices(20, [0.5, 0.5], { seed: 0 }));
    expect(splitIndices(20, [0.5, 0.5])).not.toEqual(splitIndices(20, [0.5, 0.5], { seed: 1 }));
  });

  test('bad sizes, labels and indices are refused', () => {
    for (const sizes of [[0.8, 0.1], [80, 20], [1.5, -0.5], [NaN], []]) {
      expect(() => splitIndices(10, sizes)).toThrow(/add up to 1, or counts that add up to 10/);
    }
    expect(() => splitIndices(3, [1], { stratify: [0] })).toThrow(/one label for each/);
    for (const index of [3, -1, 0.5]) expect(() => subset(range(3), [index])).toThrow(/no sample/);
  });

  test('a subset of an async dataset is async', async () => {
    const dataset = { length: 5, get: async (index) => 10 * index };
    expect(await passOf(new DataLoader(subset(subset(dataset, [4, 2, 1]), [2, 0])))).toEqual([[10, 40]]);
  });
});

describe('inMemory', () => {
  test('gives rows by name or in order, in their own types', () => {
    const [x, y] = [floats(range(6), [3, 2]), Int32Array.of(7, 8, 9)];
    const row = [floats([2, 3]), { data: Int32Array.of(8), shape: [] }];
    expect(inMemory([x, y]).get(1)).toEqual(row);
    expect(inMemory({ x, y }).get(1)).toEqual({ x: row[0], y: row[1] });
  });

  test('refuses arrays that do not agree', () => {
    expect(() => inMemory({ x: floats([1, 2]), y: floats([1]) })).toThrow(/"x" has 2, "y" has 1/);
    expect(() => inMemory({ x: floats([1, 2], [3]) })).toThrow(/has 2 values/);
    expect(() => inMemory({ x: [1, 2] })).toThrow(/must be a typed array/);
    expect(() => inMemory({ x: floats([1]) }).get(1)).toThrow(/no row 1/);
  });
});

describe('collate', () => {
  test('stacks nested fields, by name', () => {
    const first = { a: { grid: [[1], [2]], flag: true }, pair: [Uint8Array.of(1, 2), 'one'] };
    const second = { pair: [Buffer.of(3, 4), 'two'], a: { flag: false, grid: [[3], [4]] } };
    expect(collate([first, second])).toEqual({
      a: { grid: floats([1, 2, 3, 4], [2, 2, 1]), flag: floats([1, 0]) },
      pair: [{ data: Uint8Array.of(1, 2, 3, 4), shape: [2, 2] }, ['one', 'two']],
    });
  });

  test('pads the named sequences, empty ones too', () => {
    const samples = [[1, 2, 3], [], [4]].map((tokens) => ({ tokens: Int32Array.from(tokens), place: [0] }));
    expect(padCollate({ value: -1, multipleOf: 2, fields: ['tokens'] })(samples)).toEqual({
      tokens: { data: Int32Array.of(1, 2, 3, -1, -1, -1, -1, -1, 4, -1, -1, -1), shape: [3, 4] },
      place: floats([0, 0, 0], [3, 1]),
    });
    expect(() => padCollate({ value: -1 })([{ x: Uint8Array.of(1) }])).toThrow(/cannot hold the padding value -1/);
  });

  test.each([
    [{ x: [1, 2] }, /sample.x has the shape \[ 2 \].*padCollate/],
    [{ x: Int32Array.of(1) }, /sample.x is a Int32Array/],
    [{ x: [null] }, /sample.x must be an array of numbers/],
    [{ y: [1] }, /an object with x/],
    [undefined, /is undefined/],
  ])('names the sample and the field that does not fit: %j', (odd, message) => {
    const loader = new DataLoader([{ x: [1] }, { x: [1] }, { x: [1] }, odd], { batchSize: 2 });
    expect(() => [...loader]).toThrow(/^Sample 3 failed/);
    expect(() => [...loader]).toThrow(message);
  });

  test('refuses what has no place in an array', () => {
    const loop = {};
    loop.self = loop;
    expect(() => collate([loop])).toThrow(/more than 32 levels/);
    expect(() => collate([{ when: new Date() }])).toThrow(/sample.when .*cannot go into a batch/);
  });
});
