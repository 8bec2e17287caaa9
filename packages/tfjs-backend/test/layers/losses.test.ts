import * as tf from '@tensorflow/tfjs';
import { beforeAll, describe, expect, test } from 'vitest';
import { binaryCrossEntropy, compile, crossEntropy, dice, meanSquaredError, useRuntime } from '../../src/index.ts';
import { expectClose } from '../support.ts';
import { DEVICES, recordedCases, tensorOf } from './reference.ts';

const factories = { binaryCrossEntropy, crossEntropy, dice, meanSquaredError };

describe.each(DEVICES)('on %s', (device) => {
  beforeAll(() => useRuntime({ device }));

  test.each(recordedCases('losses'))(
    '$loss matches Python to second order: $name',
    ({ loss, options, expected, ...given }) => {
      const [predictions, targets] = [tensorOf(given.predictions), tensorOf(given.targets)];
      const tensors = tf.memory().numTensors;
      for (const dtype of given.targets.classes ? (['float32', 'int32'] as const) : (['float32'] as const)) {
        const typed = targets.cast(dtype);
        const of = (x) => factories[loss](options)(x, typed);
        const results = [
          of(predictions),
          tf.grad(of)(predictions),
          tf.grad((x) => tf.grad(of)(x).square().sum())(predictions),
        ];
        expectClose(results[0].dataSync(), [expected.value]);
        expectClose(results[1].dataSync(), expected.gradient);
        expectClose(results[2].dataSync(), expected.penaltyGradient);
        tf.dispose([typed, results]);
      }
      expect(tf.memory().numTensors).toBe(tensors);
    },
  );

  test.each([{ ignoreIndex: -100 }, { ignoreIndex: -100, classWeights: [1, 5, 0.5], labelSmoothing: 0.1 }])(
    'parts of a batch add up to the whole by their weights, one of them all ignored: %o',
    (options) => {
      const loss = crossEntropy(options);
      const logits = tensorOf({ shape: [6, 3], seed: 1 });
      const labels = tf.tensor([-100, -100, 1, -100, 0, 2]);
      const [logitParts, labelParts] = [tf.split(logits, 3), tf.split(labels, 3)];
      const sum = tf.addN(labelParts.map((part, i) => loss(logitParts[i], part).mul(loss.weight!(part))));
      expectClose(sum.div(loss.weight!(labels)).dataSync(), loss(logits, labels).dataSync());
      expect(
        tf
          .grad((x) => loss(x, labelParts[0]))(logitParts[0])
          .abs()
          .sum()
          .arraySync(),
      ).toBe(0);
    },
  );

  test('a class masked with -Infinity is harmless', () => {
    const { value, grad } = tf.valueAndGrad((x) => crossEntropy()(x, tf.tensor([0])))(tf.tensor([[0, 0, -Infinity]]));
    expectClose([...value.dataSync(), ...grad.dataSync()], [Math.LN2, -0.5, 0.5, 0]);
  });

  test.each([3, -1, 0.5, NaN])('the label %d of three classes is refused', (label) => {
    for (const loss of [crossEntropy(), crossEntropy({ ignoreIndex: 2 }), dice()]) {
      expect(() => loss(tf.zeros([1, 2, 3]), tf.tensor([[0, label]]))).toThrow(/whole number from 0 to 2/);
    }
  });

  test.each([
    [crossEntropy(), [4, 3], [4, 3], /one-hot/],
    [crossEntropy(), [4, 1], [4], /use binaryCrossEntropy/],
    [crossEntropy(), [2, 4, 3], [4, 2], /class indices of shape \[2,4\]/],
    [crossEntropy({ classWeights: [1, 2] }), [4, 3], [4], /2 classWeights/],
    [binaryCrossEntropy(), [4, 2], [4], /one target for each prediction/],
    [binaryCrossEntropy({ posWeight: [1, 2] }), [2], [2], /2 values of posWeight/],
    [meanSquaredError(), [4, 4], [4], /one target for each prediction/],
    [dice(), [4, 3], [4], /batch, ...space, channels/],
    [dice(), [1, 4, 2], [1, 4, 2], /overlap/],
    [dice({ activation: 'softmax' }), [1, 4, 1], [1, 4], /two or more channels/],
  ])('logits and targets that do not fit are refused (%#)', (loss, logits, targets, message) => {
    expect(() => loss(tf.zeros(logits), tf.ones(targets))).toThrow(message);
  });
});

test('bad options are refused at construction', () => {
  expect(() => crossEntropy({ labelSmoothing: 2 })).toThrow(/from 0 to 1/);
  expect(() => crossEntropy({ ignoreIndex: 0.5 })).toThrow(/integer/);
  expect(() => crossEntropy({ classWeights: [1, -1] })).toThrow(/not negative/);
  expect(() => binaryCrossEntropy({ posWeight: NaN })).toThrow(/finite/);
  expect(() => crossEntropy({ ignore_index: 0 } as never)).toThrow(/no option "ignore_index".*ignoreIndex/);
  expect(() => binaryCrossEntropy(tf.zeros([1]) as never)).toThrow(/as in binaryCrossEntropy\(\)/);
  expect(() => dice({ sigmoid: true } as never)).toThrow(/no option "sigmoid".*activation/);
  expect(() => dice({ smoothDr: -1 })).toThrow(/not negative/);
});

test.each([
  ['crossEntropy', [1, 2, 2], /whole number from 0 to 1/],
  ['binaryCrossEntropy', [1, 2, 1], /outside 0 to 1/],
  ['dice', [1, 2, 1], /outside 0 to 1/],
])('compiled, %s checks the targets of every batch', async (name, shape, message) => {
  await useRuntime({ device: 'cpu' });
  const loss = compile(factories[name](), { strict: true });
  for (let call = 0; call < 5; call++) loss(tf.zeros(shape), tf.tensor([[0, 1]]));
  expect(loss.isCompiled).toBe(true);
  expect(() => loss(tf.zeros(shape), tf.tensor([[0, 255]]))).toThrow(message);
});
