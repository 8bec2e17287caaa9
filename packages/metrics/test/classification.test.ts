import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Accuracy, ConfusionMatrix, F1Score, Precision, Recall, RocAuc, TopKAccuracy } from '../src/index.ts';

function score(metric, predictions, targets) {
  metric.update(predictions, targets);
  return metric.compute();
}

const nd = (values, ...shape) => ({ data: Float32Array.from(values.flat(9)), shape });
const column = (values) => values.map((value) => [value]);

// Predicts 0, 1, 2, 1.
const scores = [[3, 1, 0], [0, 2, 1], [-1, 0, 5], [0, 9, 1]]; // prettier-ignore
const labels = [0, 1, 2, 2];
const oneHot = labels.map((label) => [0, 1, 2].map((index) => Number(index === label)));
const probabilities = [0.9, 0.2, 0.6, 0.4];

describe('layouts', () => {
  test.each([
    ['labels [n]', nd(scores, 4, 3), Int32Array.from(labels)],
    ['labels [n, 1]', scores, column(labels)],
    ['64-bit labels', scores, { data: BigInt64Array.from(labels, BigInt), shape: [4] }],
    ['one-hot rows', scores.map((row) => Float32Array.from(row)), oneHot],
    ['smoothed rows', scores, oneHot.map((row) => row.map((value) => value * 0.7 + 0.1))],
    ['sequences', nd(scores, 2, 2, 3), nd(labels, 2, 2)],
    ['one-hot sequences', nd(scores, 2, 2, 3), nd(oneHot, 2, 2, 3)],
    ['binary [n, 1] and [n]', column(probabilities), [true, false, true, true]],
    ['binary [n] and [n, 1]', probabilities, column([1, 0, 1, 1])],
    ['binary [n, 1] twice', column(probabilities), column([1, 0, 1, 1])],
    ['binary sequences', nd(probabilities, 2, 2, 1), nd([1, 0, 1, 1], 2, 2)],
  ])('%s', (_, predictions, targets) => {
    expect(score(new Accuracy(), predictions, targets)).toBe(0.75);
  });

  test('masks and multiple labels need the option binary', () => {
    const batch = [nd(probabilities, 2, 2), nd([1, 0, 1, 1], 2, 2)];
    expect(() => score(new Accuracy(), ...batch)).toThrow(/row 1 is not one-hot.*binary: true/);
    expect(score(new Accuracy({ binary: true }), ...batch)).toBe(0.75);
  });

  test('ignoreIndex leaves out padding, whatever its scores', () => {
    const padded = nd([...scores.slice(0, 3), [NaN, 0, 0]], 2, 2, 3);
    expect(score(new Accuracy({ ignoreIndex: -100 }), padded, nd([0, 1, 1, -100], 2, 2))).toBe(2 / 3);
    expect(score(new RocAuc({ ignoreIndex: -1 }), [0.9, 0.95, 0.1], [1, -1, 0])).toBe(1);
  });

  test('an ignored class has no part in a macro average', () => {
    expect(score(new Recall({ ignoreIndex: 0 }), scores, labels)).toBe(0.75);
  });
});

describe('binary logits', () => {
  const logits = [2, 0.3, -0.3, -4];

  test.each([Accuracy, Precision, Recall, F1Score, ConfusionMatrix])('%o refuses them without the option', (Metric) => {
    expect(() => score(new Metric(), logits, [1, 1, 0, 0])).toThrow(/no probability.*logits: true/);
  });

  test('are cut where the probability crosses the threshold', () => {
    expect(score(new Accuracy({ logits: true }), logits, [1, 1, 0, 0])).toBe(1);
    expect(score(new Accuracy({ logits: true, threshold: 0.6 }), logits, [1, 0, 0, 0])).toBe(1);
    expect(score(new Accuracy({ threshold: 0.3 }), probabilities, [1, 0, 1, 1])).toBe(1);
  });
});

describe('edge cases', () => {
  const all = [Accuracy, Precision, Recall, F1Score, RocAuc].map((Metric) => new Metric());

  test.each([...all, new TopKAccuracy({ k: 2 })])('no data, or a NaN score, gives NaN: %#', (metric) => {
    expect(score(metric, [], [])).toBeNaN();
    expect(score(metric, nd([], 0, 3), nd([], 0))).toBeNaN();
    expect(score(metric, oneHot, labels)).toBe(1);
    expect(score(metric, [[1, NaN, 0]], [0])).toBeNaN();
  });

  test('a confusion matrix has its size from the start if numClasses is given', () => {
    expect(new ConfusionMatrix().compute()).toEqual([]);
    expect(new ConfusionMatrix({ numClasses: 2 }).compute().flat()).toEqual([0, 0, 0, 0]);
    expect(score(new ConfusionMatrix(), [NaN, 0.9], [0, 1]).flat()).toEqual([NaN, NaN, 0, 1]);
  });

  test('equal scores are no free hits: top-1 is accuracy', () => {
    const tied = labels.map(() => [0, 0, 0]);
    expect(score(new Accuracy(), tied, labels)).toBe(0.25);
    expect([1, 2].map((k) => score(new TopKAccuracy({ k }), tied, labels))).toEqual([0.25, 0.5]);
  });
});

describe('RocAuc', () => {
  test('is the share of rightly ordered pairs', () => {
    const sample = fc.tuple(fc.integer({ min: -3, max: 3 }), fc.integer({ min: 0, max: 1 }));
    const property = fc.property(fc.array(sample), (samples) => {
      const metric = new RocAuc();
      for (const [value, label] of samples) metric.update([value], [label]);
      const pairs = samples.flatMap(([a, x]) => samples.filter(([, y]) => x > y).map(([b]) => Math.sign(a - b)));
      expect(metric.compute()).toBe(pairs.reduce((sum, sign) => sum + (sign + 1) / 2, 0) / pairs.length);
    });
    fc.assert(property, { seed: 0 });
  });

  test('compares two-class logits by their difference', () => {
    expect(score(new RocAuc(), nd([10, 9, -5, -3], 2, 2), [0, 1])).toBe(1);
  });

  test('averages each class against the rest', () => {
    const rows = nd([0.6, 0.3, 0.1, 0.2, 0.5, 0.3, 0.1, 0.2, 0.7, 0.15, 0.6, 0.25], 4, 3);
    const logits = { ...rows, data: rows.data.map((p, i) => Math.log(p) + 5 * Math.floor(i / 3)) };
    expect(score(new RocAuc(), rows, labels)).toBeCloseTo((1 + 2 / 3 + 3 / 4) / 3, 12);
    expect(score(new RocAuc({ logits: true }), logits, labels)).toBeCloseTo((1 + 2 / 3 + 3 / 4) / 3, 12);
    expect(() => score(new RocAuc(), logits, labels)).toThrow(/logits: true/);
  });
});

describe('refusals', () => {
  test.each([
    [scores, [0, 1, 2], /shape \[4, 3\] do not fit targets of shape \[3\]/],
    [scores, [], /Only one of them is empty/],
    [scores, [0, 1, 2, 3], /target 3 is 3.*from 0 to 2/],
    [scores, [0, 1, 2, -1], /target 3 is -1.*ignoreIndex/],
    [scores, [0, 1, 2, 0.5], /target 3 is 0.5/],
    [scores, [0, 1, 2, NaN], /target 3 is NaN/],
    [scores, [0, 1, 2, '2'], /targets\[3\] must be a number/],
    [[[1, 2, 3], [1, 2]], [0, 1], /predictions\[1\] must be an array of 3/], // prettier-ignore
    [nd(scores, 5, 3), labels, /12 values.*shape \[5, 3\]/],
    [{ shape: [4], data: async () => {} }, labels, /For a tensor/],
    [[[1, 2, 3, 4]], [0], /has seen scores for 3 classes, and now got scores for 4/],
  ])('a refused batch changes nothing: %#', (predictions, targets, message) => {
    const metric = new ConfusionMatrix();
    const before = score(metric, scores, labels);
    expect(() => metric.update(predictions, targets)).toThrow(message);
    expect(metric.compute()).toEqual(before);
  });

  test('an array that holds itself', () => {
    const loop = [];
    loop.push(loop);
    expect(() => score(new Accuracy(), loop, [0])).toThrow(/nested more than 32 deep/);
  });

  test.each([
    [() => new Accuracy({ logit: true }), /no option "logit".*logits/],
    [() => new Accuracy({ threshold: 50 }), /threshold must be/],
    [() => new TopKAccuracy(3), /takes an object of options/],
    [() => new TopKAccuracy({ k: 0 }), /k must be/],
    [() => new F1Score({ average: 'mean' }), /one of binary, macro/],
    [() => new F1Score({ average: 'binary', numClasses: 3 }), /needs 2 classes/],
    [() => new ConfusionMatrix({ numClasses: 50_000 }), /up to 5000 classes/],
    [() => score(new TopKAccuracy(), scores, labels), /only 3 classes/],
    [() => score(new TopKAccuracy({ k: 1 }), [0.1], [0]), /use Accuracy/],
    [() => score(new Accuracy({ numClasses: 4 }), scores, labels), /numClasses is 4/],
    [() => new Accuracy().merge(new TopKAccuracy().stateDict()), /cannot take the state of TopKAccuracy\(k: 5\)/],
    [() => new Recall().loadStateDict(new Recall({ threshold: 0.1 }).stateDict()), /same options/],
    [() => new Accuracy().loadStateDict({ metric: 'Accuracy', state: { hits: 1 } }), /damaged: count/],
  ])('options and states: %#', (attempt, message) => {
    expect(attempt).toThrow(message);
  });
});
