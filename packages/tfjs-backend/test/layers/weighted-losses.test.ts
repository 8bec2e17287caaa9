import * as tf from '@tensorflow/tfjs';
import { beforeAll, describe, expect, test } from 'vitest';
import * as ours from '../../src/index.ts';
import { expectClose } from '../support.ts';
import { DEVICES, recordedCases, tensorOf } from './reference.ts';

describe.each(DEVICES)('on %s', (device) => {
  beforeAll(() => ours.useRuntime({ device }));

  test.each(recordedCases('weighted_losses'))(
    '$loss matches Python: $name',
    ({ loss, options, expected, ...given }) => {
      const [predictions, weights] = [tensorOf(given.predictions), tensorOf(given.weights)];
      const targets = given.soft ? tensorOf(given.targets).softmax() : tensorOf(given.targets);
      const reduced = (reduction) => ours[loss]({ ...options, reduction });
      const each = reduced('none')(predictions, targets);
      expect(each.shape).toEqual(expected.shape);
      expectClose(each.dataSync(), expected.none);
      expectClose(reduced('sum')(predictions, targets, weights).dataSync(), expected.weightedSum);
      for (const [key, sampleWeight] of Object.entries({ mean: undefined, weightedMean: weights })) {
        const { value, grad } = tf.valueAndGrad((x) => reduced('mean')(x, targets, sampleWeight))(predictions);
        expectClose(value.dataSync(), expected[key]);
        expectClose(grad.dataSync(), expected[`${key}Gradient`]);
      }
    },
  );

  test.each([
    ...['crossEntropy', 'focalLoss'].map((name) => [name, [1, -100]]),
    ...['crossEntropy', 'klDivergence', 'huber', 'binaryFocalLoss'].map((name) => [name, [0.3, 0.7, NaN, NaN]]),
  ])('%s does not look at a target of weight 0', (name, values) => {
    const logits = tensorOf({ shape: [2, 2], seed: 1 });
    const targets = tf.tensor(values, values.length === 2 ? [2] : [2, 2]);
    const withWeights = (...weights) => tf.valueAndGrad((x) => ours[name]()(x, targets, tf.tensor(weights)))(logits);
    const alone = tf.valueAndGrad((x) => ours[name]()(x.slice(0, 1), targets.slice(0, 1)))(logits);
    expectClose(withWeights(2, 0).value.dataSync(), alone.value.dataSync());
    expectClose(withWeights(2, 0).grad.dataSync(), alone.grad.dataSync());
    expect([withWeights(0, 0).value.abs().arraySync(), withWeights(0, 0).grad.abs().sum().arraySync()]).toEqual([0, 0]);
  });

  test('one-hot rows give what labels give, also beside a masked class', () => {
    const [logits, labels] = [tf.tensor([1, 2, -Infinity], [1, 3]), tf.tensor([1], [1], 'int32')];
    const of = (targets) => tf.valueAndGrad((x) => ours.crossEntropy()(x, targets))(logits);
    for (const key of ['value', 'grad'])
      expectClose(of(tf.oneHot(labels, 3))[key].dataSync(), of(labels)[key].dataSync());
  });

  test('weights and targets that make no sense are refused', () => {
    const [x, y] = [tf.ones([2, 3]), tf.zeros([2])];
    expect(() => ours.crossEntropy()(x, y, tf.tensor([1, -1]))).toThrow('not negative');
    expect(() => ours.huber()(x, x, tf.ones([3]))).toThrow('does not fit');
    expect(() => ours.klDivergence()(x, x)).toThrow('neither one-hot nor probabilities');
    expect(() => ours.huber({ reduction: 'batchmean' })).toThrow("'mean', 'sum' or 'none'");
  });
});
