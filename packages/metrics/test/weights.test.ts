import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import * as m from '../src/index.ts';

const nearly = (value) =>
  Array.isArray(value) ? value.map(nearly) : Number.isNaN(value) ? NaN : expect.closeTo(value, 9);
const number = fc.integer({ min: 0, max: 4 }).map((n) => n / 4);
const triple = fc.tuple(number, number, number);

test.each([
  ...[m.Accuracy, m.ConfusionMatrix, m.RocAuc, m.F1Score].map((Metric) => [
    Metric.name,
    () => new Metric(),
    number,
    fc.nat(1),
  ]),
  ['TopKAccuracy', () => new m.TopKAccuracy({ k: 2 }), triple, fc.nat(2)],
  ['Precision', () => new m.Precision({ average: 'weighted' }), triple, fc.nat(2)],
  ['RocAuc of classes', () => new m.RocAuc(), triple, fc.nat(2)],
  ...[m.MeanAbsoluteError, m.RootMeanSquaredError, m.R2Score].map((Metric) => [
    Metric.name,
    () => new Metric(),
    triple,
    triple,
  ]),
])('%s: a weight counts as that many copies, in any batches and after a merge', (_, make, prediction, target) => {
  const samples = fc.array(fc.tuple(prediction, target, fc.nat(3)), { minLength: 1 });
  const property = fc.property(samples, samples, samples, (first, unweighted, last) => {
    const column = (rows, index) => rows.map((row) => row[index]);
    const [weighted, other, copied] = [make(), make(), make()];
    weighted.update(...[0, 1].map((index) => column(unweighted, index)));
    weighted.update(...[0, 1, 2].map((index) => column(first, index)));
    other.update(...[0, 1, 2].map((index) => column(last, index)));
    weighted.merge(other.stateDict());
    const copies = [...first, ...last].flatMap((row) => Array(row[2]).fill(row)).concat(unweighted);
    fc.pre([...first, ...last].some((row) => row[2] > 0));
    copied.update(column(copies, 0), column(copies, 1));
    expect(weighted.compute()).toEqual(nearly(copied.compute()));
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test('weights go with samples or positions, and 0 hides a target that is no class', () => {
  const scores = { data: Float32Array.of(1, 0, 1, 0, 1, 0, 1, 0), shape: [2, 2, 2] };
  const accuracyOf = (targets, weights) => {
    const accuracy = new m.Accuracy();
    accuracy.update(scores, targets, weights);
    return accuracy.compute();
  };
  const grid = (...data) => ({ data, shape: [2, 2] });
  expect(accuracyOf(grid(0, 1, 0, 0), [3, 1])).toBe(5 / 8);
  expect(accuracyOf(grid(0, 1, 0, -100), grid(1, 2, 1, 0))).toBe(2 / 4);
  expect(() => accuracyOf(grid(0, 1, 0, 0), [1, 1, 1, 1])).toThrow('do not fit [2, 2]');
  expect(() => accuracyOf(grid(0, 1, 0, 0), [1, -1])).toThrow('not negative');
});

test('a custom metric gets the weights, or refuses them', () => {
  const define = (measure) => m.defineMetric({ empty: { sum: 0 }, measure, compute: ({ sum }) => sum });
  const [heeding, deaf] = [define((_, __, { data }) => ({ sum: data[0] })), define(() => ({ sum: 1 }))];
  heeding.update([1], [1], [7]);
  expect(heeding.compute()).toBe(7);
  expect(() => deaf.update([1], [1], [7])).toThrow('as a third parameter');
});
