import { expect, test } from 'vitest';
import { findLearningRate } from '../src/index.ts';
import { holder, toyLoader } from './toy-run.ts';

/** Gradient descent on w^2 + 1, which converges at rates below 1 and diverges above. */
function parabola(failAt) {
  const [model, data] = [holder(10), toyLoader()];
  const optimizer = { ...holder(0), lr: 0.123 };
  const step = () => {
    const loss = model.value ** 2 + 1;
    model.value -= optimizer.lr * 2 * model.value + 1e-3 * optimizer.lr;
    if (++optimizer.value === failAt) throw new Error('broken step');
    return { loss };
  };
  const state = () => [model.value, optimizer.value, optimizer.lr, data.value];
  return { options: { step, data, optimizer, restore: { model } }, state, before: state() };
}

test('sweeps until the loss diverges, suggests a rate that converges, and leaves all as it was', async () => {
  const { options, state, before } = parabola();
  const { rates, losses, suggestion } = await findLearningRate({
    ...options,
    startRate: 1e-6,
    endRate: 1e4,
    steps: 101,
  });
  expect([rates[0], losses[0]]).toEqual([1e-6, 101]);
  expect(rates[30]).toBeCloseTo(1e-3, 12);
  expect(rates.at(-1)).toSatisfy((rate) => rate > 1 && rate < 100);
  expect(suggestion).toSatisfy((rate) => rate > 0.01 && rate < 1);
  expect(state()).toEqual(before);
});

test('leaves all as it was when the step throws', async () => {
  const { options, state, before } = parabola(7);
  await expect(findLearningRate(options)).rejects.toThrow('broken step');
  expect(state()).toEqual(before);
});

test.each([0.3, NaN])('suggests nothing for a constant loss of %d', async (loss) => {
  expect((await findLearningRate({ ...parabola().options, step: () => loss })).suggestion).toBeUndefined();
});

test('refuses a range that does not rise', async () => {
  await expect(findLearningRate({ ...parabola().options, endRate: 1e-9 })).rejects.toThrow(/above startRate/);
});
