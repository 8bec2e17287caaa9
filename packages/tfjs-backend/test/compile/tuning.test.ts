import { describe, expect, test } from 'vitest';
import { compile, useRuntime, withRandomStep } from '../../src/index.ts';
import { expectClose, wave } from '../support.ts';

const { tf } = await useRuntime({ device: 'cpu' });
const tensor = (shape, phase = 0) => tf.tensor(wave(shape, phase).data, shape);
const numbers = (tensors) => tensors.flatMap((each) => [...each.dataSync()]);

describe("the fused LSTM agrees with tfjs's own cell on the JavaScript backend", () => {
  test.each([
    {},
    { recurrentActivation: 'sigmoid', useBias: false },
    { returnSequences: true, goBackwards: true },
    { returnState: true, withState: true },
    { returnSequences: true, returnState: true, recurrentActivation: 'sigmoid', withState: true, units: 1 },
  ])('%j', async ({ withState, units = 3, ...options }) => {
    const results = [];
    for (const device of ['js', 'cpu']) {
      await useRuntime({ device });
      const layer = tf.layers.lstm({ units, ...options });
      layer.apply(tf.zeros([2, 5, 4]));
      layer.setWeights(layer.getWeights().map(({ shape }, i) => tensor(shape, i).mul(1.5)));
      const inputs = [tensor([2, 5, 4]), ...(withState ? [tensor([2, units], 1), tensor([2, units], 2)] : [])];
      const variables = [...inputs.map((input) => tf.variable(input)), ...layer.weights.map((weight) => weight.read())];
      const run = compile(
        () => {
          const apply = () => [layer.apply(variables[0], withState && { initialState: variables.slice(1, 3) })].flat();
          const loss = () => tf.addN(apply().map((y, i) => y.mul(tensor(y.shape, i)).sum()));
          return [...apply(), ...Object.values(tf.variableGrads(loss, variables).grads)];
        },
        { strict: device === 'cpu' },
      );
      const outputs = run();
      results.push({ shapes: outputs.map(({ shape }) => shape), values: numbers(outputs) });
    }
    expect(results[1].shapes).toEqual(results[0].shapes);
    expectClose(results[1].values, results[0].values);
  });
});

test.each([
  [2, 2, 'valid'],
  [3, 1, 'same'],
  [3, 2, 1],
])(
  'rewritten gradients of ReLU, then pooling by %i with stride %i and %s padding, are the same',
  (size, stride, pad) => {
    const gradients = tf.grads((x, filter, bias) => {
      const y = tf.maxPool(tf.conv2d(x, filter, 1, 'same').add(bias).relu(), size, stride, pad);
      return y.mul(tensor(y.shape, 3)).sum();
    });
    const args = [tensor([2, 7, 7, 2]), tensor([3, 3, 2, 4], 1), tensor([4], 2).sub(1)];
    expectClose(numbers(compile(gradients, { strict: true })(args)), numbers(gradients(args)));
  },
);

test.each([0.001, 0.1, 0.5, 0.98])('a large dropout mask drops %f, anew on each step, compiled as eagerly', (rate) => {
  const ones = tf.ones([999, 1001]);
  const body = (x) => tf.dropout(x, rate);
  const compiled = compile(body, { strict: true });
  const [first, second] = [1, 2].map((step) => withRandomStep(step, () => compiled(ones)));
  const share = (mask) => mask.cast('float32').mean().arraySync();
  // Four standard deviations, for a million draws and 1,024 thresholds.
  const tolerance = 4 * Math.sqrt((rate * (1 - rate)) / 1e6 + 0.25 / 256 ** 2 / 1024);
  expect(Math.abs(share(first.equal(0)) - rate)).toBeLessThan(tolerance);
  expect(Math.abs(share(first.equal(0).logicalAnd(second.equal(0))) - rate ** 2)).toBeLessThan(2 * tolerance);
  expect(first.max().arraySync()).toBeCloseTo(1 / (1 - rate), 4);
  expect(share(withRandomStep(2, () => body(ones)).equal(second))).toBe(1);
});

test.each([
  ['addN', (a, b, c) => tf.addN([a, b, c])],
  ['a chain of additions', (a, b, c) => a.add(b).add(c)],
])('%s adds in the order written, whichever of its inputs are still in use', (_, sum) => {
  const terms = [1e8, -1e8, 1].map((value) => tf.variable(tf.fill([64], value)));
  const step = compile(
    () => {
      const [a, b, c] = terms.map((term) => term.round());
      return [sum(a, b, c).sqrt(), a, b];
    },
    { strict: true },
  );
  // Starting from the last term, float32 loses the 1.
  expect(step()[0].arraySync()).toEqual(Array(64).fill(1));
});
