import * as tf from '@tensorflow/tfjs';
import { beforeAll, describe, expect, test } from 'vitest';
import { compile, useRuntime, withRandomStep } from '../../src/index.ts';
import { expectClose } from '../support.ts';
import { tensorOf } from './reference.ts';

beforeAll(() => useRuntime({ device: 'cpu' }));

const options = { units: 4, dropout: 0.3, recurrentDropout: 0.3 };
const kinds = {
  lstm: () => tf.layers.lstm(options),
  'bidirectional GRU': () => tf.layers.bidirectional({ layer: tf.layers.gru(options) as tf.RNN }),
  'stacked cells': () => tf.layers.rnn({ cell: [tf.layers.simpleRNNCell(options), tf.layers.lstmCell(options)] }),
};

describe.each(Object.keys(kinds))('dropout in %s', (kind) => {
  test('draws fresh masks at each step, compiled as eagerly, keeps none, and is off in prediction', () => {
    const model = tf.sequential({ layers: [tf.layers.inputLayer({ inputShape: [2, 3] }), kinds[kind]()] });
    const x = tensorOf({ shape: [4, 2, 3], seed: 1 });
    const eager = (input) => tf.grad((input) => (model.apply(input, { training: true }) as tf.Tensor).sum())(input);
    const compiled = compile(eager, { strict: true });
    const at = (step, run) => tf.tidy(() => [...withRandomStep(step, () => run(x)).dataSync()]);
    const predict = (input) => model.predict(input);

    const [tensors, predicted] = [tf.memory().numTensors, at(0, predict)];
    expect(at(1, eager)).not.toEqual(at(2, eager));
    expect([tf.memory().numTensors, at(3, predict)]).toEqual([tensors, predicted]);
    for (const step of [1, 2, 3]) expectClose(at(step, compiled), at(step, eager));
  });
});
