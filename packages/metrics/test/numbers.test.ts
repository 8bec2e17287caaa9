import { describe, expect, test } from 'vitest';
import { computeAcrossRanks, defineMetric, Mean, MeanSquaredError, R2Score, RunningAverage } from '../src/index.ts';

function fed(metric, ...updates) {
  for (const update of updates) metric.update(...[update].flat());
  return metric;
}

const across = (...ranks) => computeAcrossRanks(ranks[0], { allGather: () => ranks.map((rank) => rank.stateDict()) });

describe('Mean', () => {
  test('of 1 to 5 over two ranks is exactly 3, and a rank may have nothing', () => {
    expect(across(fed(new Mean(), 1, 2, 3), fed(new Mean(), 4, 5))).toBe(3);
    expect(across(new Mean(), fed(new Mean(), 7))).toBe(7);
  });

  test('weighs values, and skips the NaN loss of an empty batch', () => {
    expect(fed(new Mean(), [1, 3], [NaN, 0], [5, 1]).compute()).toBe(2);
  });

  test('keeps small values beside large ones, also through a merge', () => {
    expect(across(fed(new Mean(), 1e17, 1), fed(new Mean(), 3, -1e17))).toBe(1);
  });

  test('passes on NaN and Infinity', () => {
    expect(fed(new Mean(), 1, Infinity, 2).compute()).toBe(Infinity);
    expect(fed(new Mean(), 1, NaN, 2).compute()).toBeNaN();
  });

  test.each([[undefined], ['1'], [1, -1], [[1], [1]]])('refuses %j', (...update) => {
    expect(() => new Mean().update(...update)).toThrow(/takes a number and a finite weight/);
  });
});

describe('RunningAverage', () => {
  const halving = () => new RunningAverage({ alpha: 0.5 });

  test('starts at the first value, and goes on from a saved state', () => {
    expect(fed(new RunningAverage(), 10, 0).compute()).toBeCloseTo(9.8, 12);
    const restored = halving();
    restored.loadStateDict(fed(halving(), 8, 4).stateDict());
    expect(fed(restored, 0).compute()).toBe(3);
  });

  test('over ranks is that of the global batches', () => {
    const ranks = [fed(halving(), [NaN, 0], [2, 3]), fed(halving(), [8, 4], [6, 1])];
    expect(across(...ranks)).toBe(fed(halving(), 8, 3).compute());
  });
});

describe('regression', () => {
  const rows = (...values) => ({ data: values, shape: [values.length / 2, 2] });

  test('R2Score is exact for targets far from zero', () => {
    const far = (...values) => values.map((value) => 1e12 + value);
    expect(across(fed(new R2Score(), [far(1, 2), far(1, 2)]), fed(new R2Score(), [far(3, 5), far(3, 4)]))).toBe(0.8);
  });

  test('R2Score sees constant targets that have no exact binary form', () => {
    const batch = [Array(7).fill(0.2), Array(7).fill(0.1)];
    expect(fed(new R2Score(), batch, batch, batch).compute()).toBe(0);
  });

  test('R2Score scores each output by its own variance', () => {
    const metric = fed(new R2Score(), [rows(1, 200, 3, 200), rows(1, 100, 3, 300)]);
    expect(metric.compute()).toBe(0.5);
    expect(() => metric.update([1], [1])).toThrow(/has seen 2 outputs, and now got 1/);
  });

  test('[n, 1] pairs with [n], and nothing is broadcast', () => {
    expect(fed(new MeanSquaredError(), [{ data: [1, 2], shape: [2, 1] }, [1, 4]]).compute()).toBe(2);
    expect(() => new MeanSquaredError().update(rows(1, 2, 3, 4), [1, 2])).toThrow(/\[2, 2\] do not fit.*\[2\]/);
  });
});

describe('defineMetric', () => {
  const errors = (p, t) => Array.from(p.data, (value, i) => Math.abs(value - t.data[i]));
  const withinOne = () =>
    defineMetric({
      empty: { hits: 0, count: 0 },
      measure: (p, t) => ({ hits: errors(p, t).filter((error) => error <= 1).length, count: t.data.length }),
      compute: ({ hits, count }) => hits / count,
    });
  const largestError = () =>
    defineMetric({
      empty: { largest: 0 },
      measure: (p, t) => ({ largest: Math.max(...errors(p, t)) }),
      combine: (a, b) => ({ largest: Math.max(a.largest, b.largest) }),
      compute: ({ largest }) => largest,
    });
  const overRanks = (create) => across(fed(create(), [[1], [4]], [[], []], [[2], [2]]), fed(create(), [[0], [2]]));

  test('adds totals, or combines them as told', () => {
    expect(overRanks(withinOne)).toBe(1 / 3);
    expect(overRanks(largestError)).toBe(3);
  });

  test('refuses a missing total, and the state of another definition', () => {
    const forgetful = defineMetric({ empty: { hits: 0 }, measure: () => ({}), compute: ({ hits }) => hits });
    expect(() => forgetful.update([1], [1])).toThrow(/measure must give a number for "hits"/);
    expect(() => withinOne().loadStateDict(largestError().stateDict())).toThrow(/cannot take the state/);
  });
});
