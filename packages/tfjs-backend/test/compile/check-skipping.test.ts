import { afterEach, expect, test } from 'vitest';
import { liveKey, liveNumbers } from '../../src/compile/recording/live.ts';
import { checking } from '../../src/compile/skipping/check.ts';
import { skippable } from '../../src/compile/skipping/region.ts';
import { AdamW, compile, createTrainStep, crossEntropy, useRuntime } from '../../src/index.ts';
import { nextKey } from '../../src/random/stream.ts';
import { at, labels, wave, weightsOf } from '../support.ts';

const { tf } = await useRuntime({ device: 'cpu' });
const wasOn = checking.isOn;
afterEach(() => void (checking.isOn = wasOn));

// Each region reads `n`, which its cache key leaves out.
const stale = {
  'an op': [(x, n) => (n === 1 ? x.exp() : x.sin()), /has exp float32\[2, 2\] where the code records sin/],
  'a setting': [(x, n) => x.sum(n - 1), /has .*\[0\].* where the code records .*\[1\]/],
  'a number': [(x, n) => x.mul(n), /has 1 where the code gives 2, in #feed/],
  'a live number': [(x, n) => x.mul(liveNumbers(() => [n])[0]), /has 1 where the code gives 2/],
  'a seed': [(x, n) => x.add(liveKey(() => nextKey(n))), /where the code gives .* int32\[2\]/],
  'an output': [(x, n) => [x.exp(), x.sin()][n - 1], /differ in their outputs/],
  'a read of values': [(x, n) => (n === 2 && x.dataSync(), x.exp()), /cannot be a graph/],
};

test.each(Object.keys(stale))('checking mode catches a skip that misses %s', (name) => {
  const [code, message] = stale[name];
  let n = 1;
  const step = compile((x) => skippable([], [x], ([own]) => code(own, n)));
  const x = tf.tensor([1, 2, 3, 4], [2, 2]);
  checking.isOn = true;
  step(x);
  step(x);
  n = 2;
  expect(() => step(x)).toThrow(message);
  checking.isOn = false;
  expect(() => step(x)).not.toThrow();
});

test('checking mode catches a stale gradient behind a forward pass that is unchanged', () => {
  let factor = 1;
  const scaled = (x) => {
    const own = factor;
    return tf.customGrad((input) => ({ value: input.clone(), gradFunc: (dy) => dy.mul(own) }))(x);
  };
  const step = compile((x) => skippable([], [x], ([own]) => tf.grad((input) => scaled(input).sum())(own)));
  checking.isOn = true;
  step(tf.ones([2]));
  factor = 3;
  expect(() => step(tf.ones([2]))).toThrow('has 1 where the code gives 3');
});

async function trainer() {
  await useRuntime({ device: 'cpu' });
  const dropout = tf.layers.dropout({ rate: 0.25, name: 'drop' });
  const layers = [tf.layers.dense({ units: 4, inputShape: [3] }), dropout, tf.layers.dense({ units: 2 })];
  const model = tf.sequential({ layers });
  const step = createTrainStep({ model, optimizer: new AdamW({ lr: 0.1 }), loss: crossEntropy() });
  return { model, dropout, run: (i) => step(at(i), { x: wave([5, 3], i), y: labels(5, 2) }).loss };
}

test('checking mode names the layer whose setting is hidden from the guard', async () => {
  const { dropout, run } = await trainer();
  let rate = 0.25;
  Object.defineProperty(dropout, 'rate', { get: () => rate, enumerable: false });
  checking.isOn = true;
  [0, 1].forEach(run);
  rate = 0.5;
  expect(() => run(2)).toThrow(/A skip would have been stale: .* of layer drop/);
});

test('checking mode changes no result', async () => {
  async function train(isOn) {
    checking.isOn = isOn;
    const { model, run } = await trainer();
    return [...[0, 1, 2, 3].map(run), ...weightsOf(model)];
  }
  expect(await train(true)).toEqual(await train(false));
});
