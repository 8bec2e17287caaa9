import { beforeAll, describe, expect, test } from 'vitest';
import { useRuntime } from '../../src/runtime/use-runtime.ts';
import { cases } from './sweep/cases.ts';
import { Draw } from './sweep/draw.ts';
import { disagreement, gradientsOf } from './sweep/finite-differences.ts';

const seeds = (count) => [...Array(Number(process.env.SWEEP_SEEDS ?? count)).keys()];

let tf;

/** Runs `check` on one drawn case, and names the case in any failure. */
function withCase(name, seed, make, check) {
  const draw = new Draw(name, seed);
  const before = tf.memory().numTensors;
  const result = tf.tidy(() => {
    const { inputs, f, ...options } = make(draw, tf);
    try {
      return check({ draw, inputs, f, ...options });
    } catch (cause) {
      const shapes = inputs.map(({ shape }) => shape);
      throw new Error(`seed ${seed}, ${JSON.stringify({ shapes, ...options })}: ${cause.message}`, { cause });
    }
  });
  expect(tf.memory().numTensors, `tensors left by seed ${seed}`).toBe(before);
  return result;
}

const evaluate = ({ f, inputs }) => f(...inputs.map(({ values, shape }) => tf.tensor(values, shape)));

describe.each([
  ['cpu', 4],
  ['js', 2],
])('on %s', (device, count) => {
  beforeAll(async () => {
    ({ tf } = await useRuntime({ device }));
  });

  test.each(cases)('first and second derivatives of %s agree with finite differences', (name, make) => {
    for (const seed of seeds(count)) {
      withCase(name, seed, make, ({ draw, inputs, f, firstOrderOnly }) => {
        expect(disagreement(tf, draw, f, inputs), 'first order').toBeUndefined();
        if (firstOrderOnly) return;
        const weights = draw.real(evaluate({ f, inputs }).shape);
        const second = disagreement(tf, draw, gradientsOf(tf, f), [...inputs, weights]);
        expect(second, 'second order').toBeUndefined();
      });
    }
  });
});

test('the sweep covers every registered gradient', async () => {
  const recorded = new Set();
  const noteTape = (f, inputs) =>
    tf.grads((...xs) => {
      const y = f(...xs);
      for (const { kernelName } of tf.engine().state.activeTape) recorded.add(kernelName);
      return y.sum().add(xs[0].sum());
    })(inputs.map(({ values, shape }) => tf.tensor(values, shape)));
  for (const device of ['cpu', 'js']) {
    ({ tf } = await useRuntime({ device }));
    for (const [name, make] of cases) {
      for (const seed of seeds(device === 'cpu' ? 4 : 2)) {
        withCase(name, seed, make, ({ draw, inputs, f, firstOrderOnly }) => {
          noteTape(f, inputs);
          if (!firstOrderOnly) noteTape(gradientsOf(tf, f), [...inputs, draw.real(evaluate({ f, inputs }).shape)]);
        });
      }
    }
  }
  const registered = [...globalThis._tfGlobals.get('gradRegistry').keys()];
  expect(registered.length).toBeGreaterThan(100);
  expect(registered.filter((name) => !recorded.has(name))).toEqual([]);
});

test('both backends compute the same values', async () => {
  const outputs = {};
  for (const device of ['cpu', 'js']) {
    ({ tf } = await useRuntime({ device }));
    outputs[device] = cases.flatMap(([name, make]) =>
      seeds(3).map((seed) =>
        withCase(name, seed, make, (drawn) => {
          const y = evaluate(drawn);
          return { name, seed, shape: y.shape.join(), values: y.dataSync() };
        }),
      ),
    );
  }
  const differing = outputs.cpu.filter(({ shape, values }, i) => {
    const other = outputs.js[i];
    return shape !== other.shape || values.some((value, j) => !(Math.abs(value - other.values[j]) < 1e-4));
  });
  expect(differing.map(({ name, seed }) => `${name}, seed ${seed}`)).toEqual([]);
});
