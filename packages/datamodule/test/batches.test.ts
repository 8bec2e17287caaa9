import { describe, expect, test } from 'vitest';
import { collate, cutMix, DataLoader, inMemory, mixup, padCollate } from '../src/index.ts';

const nd = (data, ...shape) => ({ data, shape: shape.length > 0 ? shape : [data.length] });

test('a tuple collates field by field, in any order', () => {
  for (const box of [Float32Array.of(1, 2), [1, 2]]) {
    const [label, boxes] = [nd(Float32Array.of(0)), nd(Float32Array.of(1, 2), 1, 2)];
    expect(collate([{ y: [0, box] }]).y).toEqual([label, boxes]);
    expect(collate([{ y: [box, 0, 'a'] }]).y).toEqual([boxes, label, ['a']]);
  }
});

test('64-bit integers collate and pad', () => {
  expect(collate([{ y: 1n }, { y: 2n ** 60n }]).y).toEqual(nd(BigInt64Array.of(1n, 2n ** 60n)));
  const padded = padCollate({ value: -1 })([{ y: [1n, 2n] }, { y: BigInt64Array.of(3n) }, { y: [] }]).y;
  expect(padded).toEqual(nd(BigInt64Array.of(1n, 2n, 3n, -1n, -1n, -1n), 3, 2));
});

test('inMemory takes several inputs and targets, by name or position', () => {
  const [a, b] = [nd(Float32Array.of(1, 2, 3, 4), 2, 2), BigInt64Array.of(5n, 6n)];
  const samples = inMemory({ x: { a, shape: b }, y: [b, a] });
  const [rowsOfA, rowsOfB] = [nd(Float32Array.of(3, 4, 1, 2), 2, 2), nd(BigInt64Array.of(6n, 5n))];
  const batch = samples.getBatch([1, 0]);
  expect(batch).toEqual({ x: { a: rowsOfA, shape: rowsOfB }, y: [rowsOfB, rowsOfA] });
  expect(collate([samples.get(1), samples.get(0)])).toEqual(batch);
  expect(samples.getBatch([0, 1], batch).x.a.data).toBe(batch.x.a.data);
  expect(() => inMemory({ x: { a, c: Int32Array.of(1) } })).toThrow('"x.a" has 2, "x.c" has 1');
  expect(() => inMemory({ x: [[1], [2]] })).toThrow('must be a typed array');
});

describe('mixing', () => {
  // Picture n is all n, and of class n.
  const x = nd(
    Uint8Array.from({ length: 3 * 40 }, (_, i) => Math.floor(i / 40)),
    3,
    4,
    5,
    2,
  );
  const y = Int32Array.of(0, 1, 2);
  const passes = (loader, count) => Array.from({ length: count }, () => [...loader]).flat();

  test.each([mixup, cutMix])('%o gives targets in the proportion of the inputs', (mix) => {
    const loader = new DataLoader(inMemory({ x, y }), { batchTransform: mix({ numClasses: 3 }) });
    const shares = passes(loader, 30).map((batch) => {
      for (const row of [0, 1, 2]) {
        const [pixels, target] = [
          batch.x.data.slice(40 * row, 40 * row + 40),
          batch.y.data.slice(3 * row, 3 * row + 3),
        ];
        expect(pixels.reduce((a, b) => a + b) / 40).toBeCloseTo(target[1] + 2 * target[2], 5);
        expect(target[0] + target[1] + target[2]).toBeCloseTo(1, 6);
        if (mix === cutMix) expect(pixels.every(Number.isInteger)).toBe(true);
      }
      return batch.y.data[0];
    });
    expect(new Set(shares).size).toBeGreaterThan(5);
  });

  test.each([0.2, 4])('the share has the mean and variance of Beta(%d)', (alpha) => {
    const ones = Float32Array.of(1, 0);
    const loader = new DataLoader(inMemory([ones, ones]), { batchTransform: mixup({ alpha }) });
    const shares = passes(loader, 4000).map(([x]) => x.data[0]);
    expect(shares.reduce((a, b) => a + b) / 4000).toBeCloseTo(0.5, 1);
    expect((shares.reduce((a, b) => a + (b - 0.5) ** 2, 0) / 4000) * 4 * (2 * alpha + 1)).toBeCloseTo(1, 1);
  });

  test('sample weights stay with their labels', () => {
    const samples = inMemory({ x: Float32Array.of(1, 0), y: Int32Array.of(0, 1), sampleWeight: Float32Array.of(3, 1) });
    const [{ x, y, sampleWeight }] = new DataLoader(samples, { batchTransform: mixup({ numClasses: 2 }) });
    expect(sampleWeight.data[0] * y.data[0]).toBeCloseTo(3 * x.data[0], 5);
    expect(sampleWeight.data[0] * y.data[1]).toBeCloseTo(1 - x.data[0], 5);
  });

  test('the draws are the same after a resume, and with prefetch', async () => {
    const make = (prefetch) =>
      new DataLoader(inMemory({ x, y }), {
        batchSize: 2,
        prefetch,
        batchTransform: mixup({ numClasses: 3 }),
        sampler: { length: 6, order: () => [0, 1, 0, 1, 0, 1] },
      });
    const [whole, resumed, rest] = [[...make(0)], make(2), []];
    resumed.loadStateDict({ ...resumed.stateDict(), batch: 1 });
    for await (const batch of resumed) rest.push(batch);
    expect(rest).toEqual(whole.slice(1));
    expect(whole[1]).not.toEqual(whole[0]);
  });

  test('labels are never blended as numbers', () => {
    expect(() => [...new DataLoader(inMemory({ x, y }), { batchTransform: mixup() })]).toThrow('Give it numClasses');
  });
});
