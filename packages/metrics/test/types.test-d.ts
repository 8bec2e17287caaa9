import { expectTypeOf, test } from 'vitest';
import { Accuracy, computeAcrossRanks, ConfusionMatrix, defineMetric, F1Score, Mean } from '../src/index.ts';
import type { Metric } from '../src/index.ts';

test('a result has the type that the options give it', () => {
  expectTypeOf(new F1Score().compute()).toEqualTypeOf<number>();
  expectTypeOf(new F1Score({ average: 'micro' }).compute()).toEqualTypeOf<number>();
  expectTypeOf(new F1Score({ average: 'none' }).compute()).toEqualTypeOf<number[]>();
  expectTypeOf(new Accuracy()).toExtend<Metric>();
  expectTypeOf(computeAcrossRanks(new ConfusionMatrix(), { allGather: (own) => [own] })).toEqualTypeOf<number[][]>();

  expectTypeOf(
    defineMetric({ empty: { n: 0 }, measure: (p) => ({ n: p.data.length }), compute: ({ n }) => n }),
  ).toEqualTypeOf<Metric<number>>();
});

test('misuse does not compile', () => {
  // @ts-expect-error A total is missing.
  defineMetric({ empty: { n: 0, sum: 0 }, measure: () => ({ n: 1 }), compute: ({ n }) => n });

  // @ts-expect-error Mean takes numbers, not predictions and targets.
  expectTypeOf<Metric>(new Mean());
});
