import * as tf from '@tensorflow/tfjs';
import { beforeAll, describe, expect, test } from 'vitest';
import { useRuntime } from '../../src/index.ts';
import { expectClose } from '../support.ts';

beforeAll(() => useRuntime({ device: 'cpu' }));

const optimizers = {
  sgd: (rate) => tf.train.sgd(rate),
  momentum: (rate) => tf.train.momentum(rate, 0.9),
  adagrad: (rate) => tf.train.adagrad(rate),
  adadelta: (rate) => tf.train.adadelta(rate, 0.9, 0.1),
  adam: (rate) => tf.train.adam(rate),
  adamax: (rate) => tf.train.adamax(rate, 0.9, 0.999, 1e-7, 0.1),
  rmsprop: (rate) => tf.train.rmsprop(rate, 0.9, 0.5, 1e-7, true),
};

const variable = (values = [1, -2], name?) => tf.variable(tf.tensor(values), true, name);
const step = (optimizer, ...variables) =>
  optimizer.minimize(() => tf.addN(variables.map((each) => each.square().sum())), false, variables);

describe.each(Object.keys(optimizers))('tf.train.%s', (name) => {
  const make = optimizers[name];

  test('follows an assigned learningRate, and leaks nothing', () => {
    const [assigned, direct, optimizer] = [variable(), variable(), make(0.001)];
    optimizer.learningRate = 0.2;
    step(optimizer, assigned);
    step(make(0.2), direct);
    expect(assigned.arraySync()).toEqual(direct.arraySync());

    const tensors = tf.memory().numTensors;
    optimizer.learningRate = 0.1;
    step(optimizer, assigned);
    expect(tf.memory().numTensors).toBe(tensors);
  });

  test('keeps moments with their variables when the list is reordered', () => {
    const [steady, reordered] = [false, true].map((reorder) => {
      const [a, b, optimizer] = [variable(), variable([5, 7]), make(0.1)];
      step(optimizer, a, b);
      step(optimizer, ...(reorder ? [b, a] : [a, b]));
      return [a.arraySync(), b.arraySync()];
    });
    expect(reordered).toEqual(steady);
  });

  test("starts a new variable from zero moments, and keeps the other's for its return", () => {
    const [apart, together] = [false, true].map((listed) => {
      const [a, b, optimizer] = [variable(), variable([5, 7]), make(0.1)];
      for (const active of [a, a, a, b, a]) {
        const gradients = (listed ? [a, b] : [active]).map((each) => ({
          name: each.name,
          tensor: each === active ? each.mul(2) : null,
        }));
        optimizer.applyGradients(gradients);
      }
      return [a.arraySync(), b.arraySync()];
    });
    expect(apart).toEqual(together);
  });

  test.each([
    ['the same names', (id) => [`${id}/a`, `${id}/b`]],
    ["a second copy's names", (id) => [`${id}/a_1`, `${id}/b_1`]],
    ['automatic names', () => []],
  ])('goes on from getWeights with %s', async (kind, namesFor) => {
    const id = `${name} ${kind}`;
    const [first, second] = [make(0.1), make(0.1)];
    const old = [variable([1, -2], `${id}/a`), variable([5, 7], `${id}/b`)];
    for (let count = 0; count < 3; count++) step(first, ...old);
    await second.setWeights(await first.getWeights());
    const values = old.map((each) => each.arraySync() as number[]);
    step(first, ...old);
    const expected = old.map((each) => each.arraySync());
    tf.dispose(old);

    const names = namesFor(id);
    const fresh = values.map((each, index) => variable(each, names[index]));
    step(second, ...(names.length > 0 ? fresh.toReversed() : fresh));
    expectClose(
      fresh.map((each) => each.arraySync()),
      expected,
    );
  });
});
