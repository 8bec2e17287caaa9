import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import * as m from '../src/index.ts';

// REFERENCE_DIR points these tests at freshly recorded cases.
const folder = process.env.REFERENCE_DIR ?? `${import.meta.dirname}/../../../tooling/reference`;
const reference = JSON.parse(readFileSync(`${folder}/metrics.json`, 'utf8'));

const perClassScores = { precision: m.Precision, recall: m.Recall, f1: m.F1Score };

/** For each kind of case: the metrics to make, with the value recorded for each. */
const checksOf = {
  binary: (expected) =>
    Object.entries({
      accuracy: m.Accuracy,
      confusionMatrix: m.ConfusionMatrix,
      rocAuc: m.RocAuc,
      ...perClassScores,
    }).map(([name, Metric]) => [name, () => new Metric(), expected[name]]),
  multiclass: (expected) => [
    ['accuracy', () => new m.Accuracy(), expected.accuracy],
    ['confusionMatrix', () => new m.ConfusionMatrix(), expected.confusionMatrix],
    ...expected.topKAccuracy.map((value, i) => [`top ${i + 1}`, () => new m.TopKAccuracy({ k: i + 1 }), value]),
    ...Object.entries(perClassScores).flatMap(([name, Metric]) => [
      [name, () => new Metric(), expected.macro[name]],
      [`${name} per class`, () => new Metric({ average: 'none' }), expected.perClass[name]],
      ...['macro', 'micro', 'weighted', 'macroPresent'].map((average) => [
        `${average} ${name}`,
        () => new Metric({ average }),
        expected[average][name],
      ]),
    ]),
  ],
  regression: (expected) =>
    Object.entries({
      mae: m.MeanAbsoluteError,
      mse: m.MeanSquaredError,
      rmse: m.RootMeanSquaredError,
      r2: m.R2Score,
    }).map(([name, Metric]) => [name, () => new Metric(), expected[name]]),
};

function feed(metric, batches) {
  for (const { predictions, targets } of batches) metric.update(predictions, targets);
  return metric;
}

function expectClose(actual, expected, name) {
  if (Array.isArray(expected)) {
    expect(actual, name).toHaveLength(expected.length);
    expected.forEach((value, i) => expectClose(actual[i], value, name));
  } else if (expected === 'NaN') expect(actual, name).toBeNaN();
  else expect(Math.abs(actual - expected), name).toBeLessThanOrEqual(1e-9 * Math.max(1, Math.abs(expected)));
}

describe.each(Object.keys(checksOf))('%s', (kind) => {
  describe.each(reference[kind])('$name', ({ batches, expected }) => {
    const checks = checksOf[kind](expected);

    test('streamed, and again after a reset', () => {
      for (const [name, create, value] of checks) {
        const metric = feed(create(), batches);
        expectClose(metric.compute(), value, name);
        metric.reset();
        expectClose(feed(metric, batches).compute(), value, name);
      }
    });

    test('split over 2, 3 and 7 ranks, some with no samples', () => {
      for (const [name, create, value] of checks) {
        for (const worldSize of [2, 3, 7]) {
          const ranks = Array.from({ length: worldSize }, (_, rank) => {
            const share = (rows) => rows.filter((_, row) => row % worldSize === worldSize - 1 - rank);
            const shares = batches.map((b) => ({ predictions: share(b.predictions), targets: share(b.targets) }));
            return feed(create(), shares);
          });
          const states = ranks.map((metric) => metric.stateDict());
          const results = ranks.map((metric) => m.computeAcrossRanks(metric, { allGather: () => states }));
          expectClose(results[0], value, name);
          expect(results).toEqual(results.map(() => results[0]));
          expect(ranks.map((metric) => metric.stateDict())).toEqual(states);
        }
      }
    });

    test('saved and restored at every batch, to the same bits', () => {
      for (const [name, create] of checks) {
        for (let cut = 0; cut <= batches.length; cut++) {
          const unbroken = feed(create(), batches.slice(0, cut));
          const saved = unbroken.stateDict();
          feed(unbroken, batches.slice(cut));
          // Twice, into a used instance: the saved state must be tied to neither.
          const restored = feed(create(), batches);
          for (let round = 0; round < 2; round++) {
            restored.loadStateDict(saved);
            expect(feed(restored, batches.slice(cut)).compute(), name).toEqual(unbroken.compute());
          }
        }
      }
    });
  });
});
