import { expect, test } from 'vitest';
import { compile, useRuntime, withRandomStep } from '../../src/index.ts';
import { expectClose, wave } from '../support.ts';

const { tf } = await useRuntime({ device: 'cpu' });
const tensor = (shape, phase = 0) => tf.tensor(wave(shape, phase).data, shape);
const numbers = (tensors) => tensors.flatMap((each) => [...each.dataSync()]);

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
    const step = compile(gradients, { strict: true });
    expectClose(numbers(step(args)), numbers(gradients(args)));
    // The ReLU reads the pooled value.
    const [, rectified] = / = relu\((%\d+)\)/.exec(step.graphText);
    expect(step.graphText).toMatch(new RegExp(`^${rectified}: \\S+ = pool`, 'm'));
  },
);

test('a dense layer is one node, and its backward pass has no gradient for the data', () => {
  const layer = tf.layers.dense({ units: 3, activation: 'relu' });
  layer.apply(tf.zeros([2, 5, 4]));
  const variables = layer.weights.map((weight) => weight.read());
  const step = compile((x) => tf.variableGrads(() => layer.apply(x).sum(), variables).grads, { strict: true });
  step(tensor([2, 5, 4]));
  expect(step.graphText.match(/(linear|matMul)(?=\()/g)).toEqual(['linear', 'matMul']);
});

test('dropout at a rate of 0.001 favours no column', () => {
  const [rows, columns] = [20_000, 256];
  const counts = tf
    .dropout(tf.ones([rows, columns]), 0.001)
    .equal(0)
    .sum(0)
    .arraySync();
  const chiSquare = counts.reduce((sum, count) => sum + (count - 20) ** 2 / 20, 0);
  expect(Math.abs(chiSquare - columns)).toBeLessThan(4 * Math.sqrt(2 * columns));
});

test.each([0.001, 0.1, 0.5, 0.98])('a large dropout mask drops %f, anew on each step, compiled as eagerly', (rate) => {
  const ones = tf.ones([999, 1001]);
  const body = (x) => tf.dropout(x, rate);
  const compiled = compile(body, { strict: true });
  const [first, second] = [1, 2].map((step) => withRandomStep(step, () => compiled(ones)));
  const share = (mask) => mask.cast('float32').mean().arraySync();
  // Four standard deviations, for a million draws.
  const tolerance = 4 * Math.sqrt((rate * (1 - rate)) / 1e6);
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
