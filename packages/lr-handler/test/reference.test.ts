import { readFileSync } from 'node:fs';
import { Engine } from '@x/events';
import { describe, expect, test } from 'vitest';
import * as library from '../src/index.ts';

// REFERENCE_DIR points these tests at freshly recorded cases.
const folder = process.env.REFERENCE_DIR ?? `${import.meta.dirname}/../../../tooling/reference`;
const { cases, handlerCases } = JSON.parse(readFileSync(`${folder}/schedulers.json`, 'utf8'));

function buildSchedule({ type, ...options }) {
  if (options.schedulers) options.schedulers = options.schedulers.map(buildSchedule);
  return library[type[0].toLowerCase() + type.slice(1)](options);
}

function buildScheduler(optimizer, spec) {
  const { type, eps: epsilon, ...options } = spec;
  if (type === 'ReduceLROnPlateau') return new library.ReduceLROnPlateau(optimizer, { ...options, epsilon });
  return new library.LrScheduler(optimizer, buildSchedule(spec));
}

function expectRates(actual, expected) {
  expect(actual.map((rate, step) => (Math.abs(rate - expected[step]) <= 1e-12 ? expected[step] : rate))).toEqual(
    expected,
  );
}

describe.each([
  ['in one go', false],
  ['restored into a new optimizer before every step', true],
])("PyTorch's and MONAI's rates, %s", (_name, restoring) => {
  test.each(cases)('$name', ({ lr, scheduler: spec, metrics, lrs }) => {
    let optimizer = { learningRate: lr };
    let scheduler = buildScheduler(optimizer, spec);
    const rates = lrs.map((_rate, step) => {
      if (step > 0) scheduler.step(Number(metrics?.[step - 1]));
      if (restoring) {
        const saved = scheduler.stateDict();
        optimizer = { learningRate: 123 };
        scheduler = buildScheduler(optimizer, spec);
        scheduler.loadStateDict(saved);
      }
      expect(scheduler.getLastLr()).toEqual([optimizer.learningRate]);
      return optimizer.learningRate;
    });
    expectRates(rates, lrs);
  });
});

describe("MONAI's handler", () => {
  test.each(handlerCases)(
    '$name',
    async ({ lr, scheduler, metrics, epochLevel, maxEpochs, epochLength, ...expected }) => {
      const optimizer = { learningRate: lr };
      const rates = [];
      const engine = new Engine(() => rates.push(optimizer.learningRate));
      const pending = metrics?.map(Number);
      const stepTransform = pending && (() => pending.shift());
      const options = { epochLevel, stepTransform, printLr: false };
      new library.LrScheduleHandler(buildScheduler(optimizer, scheduler), options).attach(engine);
      await engine.run(Array(epochLength).fill(0), { maxEpochs });
      expectRates([...rates, optimizer.learningRate], [...expected.lrs, expected.finalLr]);
    },
  );
});
