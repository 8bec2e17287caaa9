import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { foldIndices, kFold } from '../src/index.ts';

const spread = (counts) => Math.max(...counts) - Math.min(...counts);
const countsOf = (folds, labels, label) => folds.map(({ val }) => val.filter((i) => labels[i] === label).length);

function expectPartition(folds, length) {
  const all = [...Array(length).keys()];
  const sorted = (indices) => indices.sort((a, b) => a - b);
  expect(sorted(folds.flatMap(({ val }) => [...val]))).toEqual(all);
  for (const { train, val } of folds) expect([val.length > 0, sorted([...train, ...val])]).toEqual([true, all]);
}

test('each sample is validated once, and the folds differ by at most one of each label', () => {
  const labelled = fc.array(fc.nat(3), { minLength: 6, maxLength: 80, size: 'max' });
  const property = fc.property(labelled, fc.integer({ min: 2, max: 6 }), fc.nat(), (stratify, count, seed) => {
    const folds = foldIndices(stratify.length, { folds: count, stratify, seed });
    expectPartition(folds, stratify.length);
    expect(spread(folds.map(({ val }) => val.length))).toBeLessThanOrEqual(1);
    for (const label of stratify) expect(spread(countsOf(folds, stratify, label))).toBeLessThanOrEqual(1);
  });
  fc.assert(property, { seed: 1 });
});

test('no group is on both sides, and no fold is empty', () => {
  const samples = fc.array(fc.tuple(fc.nat(9), fc.nat(2)), { maxLength: 80, size: 'max' });
  const property = fc.property(samples, fc.boolean(), (pairs, isStratified) => {
    const [groups, labels] = [0, 1].map((side) => pairs.map((pair) => pair[side]));
    fc.pre(new Set(groups).size >= 4);
    const folds = foldIndices(pairs.length, { folds: 4, groups, stratify: isStratified ? labels : undefined });
    expectPartition(folds, pairs.length);
    for (const group of groups) expect(countsOf(folds, groups, group).filter(Boolean)).toHaveLength(1);
  });
  fc.assert(property, { seed: 1 });
});

test('groups of a rare label are spread over the folds', () => {
  const groups = Array.from({ length: 90 }, (_, i) => `patient ${Math.floor(i / 3)}`);
  const stratify = groups.map((_, i) => i < 15);
  const folds = foldIndices(90, { groups, stratify });
  expect([countsOf(folds, stratify, true), countsOf(folds, stratify, false)]).toEqual(
    [3, 15].map((n) => Array(5).fill(n)),
  );
});

test('kFold gives subsets, which the seed decides', () => {
  const words = [...'abcdefghij'];
  const [{ val }] = kFold(words, { folds: 2 });
  expect(val.get(0)).toBe(words[val.indices[0]]);
  expect(kFold(words, { folds: 2 })[0].val.indices).toEqual(val.indices);
  expect(kFold(words, { folds: 2, seed: 1 })[0].val.indices).not.toEqual(val.indices);
  expect(() => kFold(words, { groups: words.map(() => 1) })).toThrow('1 groups cannot fill 5 folds');
  expect(() => kFold(words, { stratify: [1] })).toThrow('each of the 10 samples');
  expect(() => kFold(words, { folds: 11 })).toThrow('at least 11');
});
