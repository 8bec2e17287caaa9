import { expect } from 'vitest';
import { near, sequence, type Checks } from './support.ts';

const masking = (tf) => tf.layers.masking({ inputShape: [null, 1] });

/** It adds up the steps. */
const summing = (tf, options = {}) =>
  tf.layers.simpleRNN({
    units: 1,
    activation: 'linear',
    kernelInitializer: 'ones',
    recurrentInitializer: 'ones',
    biasInitializer: 'ones',
    ...options,
  });

const steps = (tf, ...values) => tf.tensor(values, [1, values.length, 1]);

export const maskChecks: Checks = {
  'travelling-masks'(tf) {
    const input = tf.input({ shape: [null, 1] });
    const outputs = summing(tf).apply(sequence(tf, masking(tf)).apply(input));
    near(tf.model({ inputs: input, outputs }).predict(steps(tf, 2, 0)), 3);
  },
  'merged-masks'(tf) {
    const inputs = [0, 1].map(() => tf.input({ shape: [null, 1] }));
    const outputs = summing(tf).apply(tf.layers.add().apply(inputs.map((input) => masking(tf).apply(input))));
    near(tf.model({ inputs, outputs }).predict([steps(tf, 1, 1), steps(tf, 1, 0)]), 3);
  },
  'masked-softmax': (tf) =>
    near(sequence(tf, masking(tf), tf.layers.softmax({ axis: 1 })).predict(steps(tf, 1, 0, 1)), [0.5, 0, 0.5]),
  'softmax-axis'(tf) {
    expect(() => tf.layers.softmax().apply(tf.input({ shape: [2, 3] }))).toThrow('axis: -1');
    expect(() => tf.layers.softmax().apply(tf.zeros([1, 2, 3]))).toThrow('axis: -1');
    near(tf.layers.softmax().apply(tf.zeros([1, 2])), [0.5, 0.5]);
  },
  'masked-recurrence'(tf) {
    const kwargs = { initialState: [tf.ones([1, 1])], mask: tf.tensor([[false, true]]) };
    near(summing(tf, { returnSequences: true }).apply(steps(tf, 5, 2), kwargs), [0, 4]);
  },
  'masked-wrappers'(tf) {
    const both = tf.layers.bidirectional({ layer: summing(tf, { returnSequences: true }) });
    near(sequence(tf, masking(tf), both).predict(steps(tf, 2, 0)), [3, 3, 0, 0]);
  },
};
