import { expect } from 'vitest';
import { hooks } from '../../src/base/hooks.ts';
import { near, reloaded, sequence, type Checks } from './support.ts';

const dense = (tf, options = {}) =>
  tf.layers.dense({ units: 1, inputShape: [1], kernelInitializer: 'ones', ...options });

function heard(name, run) {
  const stock = hooks[name];
  let calls = 0;
  hooks[name] = (...args) => (calls++, stock(...args));
  try {
    run();
  } finally {
    hooks[name] = stock;
  }
  expect(calls).toBeGreaterThan(0);
}

export const modelChecks: Checks = {
  trainable(tf) {
    const model = sequence(tf, tf.layers.simpleRNN({ units: 1, inputShape: [1, 1] }));
    model.trainable = false;
    expect(model.weights.map((weight) => weight.read().trainable)).toEqual([false, false, false]);
  },
  'weight-lists'(tf) {
    const model = sequence(tf, dense(tf), dense(tf));
    const before = model.weights.map(({ name }) => name);
    model.layers[0].trainable = false;
    expect(model.weights.map(({ name }) => name)).toEqual(before);
  },
  'get-weights'(tf) {
    const model = sequence(tf, dense(tf));
    const [kernel] = model.getWeights();
    model.setWeights([tf.zeros([1, 1]), tf.zeros([1])]);
    near(kernel, 1);
  },
  'sub-layers'(tf) {
    class Block extends tf.layers.Layer {
      static className = 'Block';
      inner = dense(tf);
      call(x) {
        return this.inner.apply(x);
      }
    }
    expect(sequence(tf, new Block({ inputShape: [1] })).weights).toHaveLength(2);
  },
  'stateful-states'(tf) {
    const layer = tf.layers.simpleRNN({ units: 1, stateful: true, batchInputShape: [1, 1, 1] });
    sequence(tf, layer).predict(tf.ones([1, 1, 1]));
    expect(layer.states[0]).toBeInstanceOf(tf.Variable);
  },
  async 'saved-loss'(tf) {
    const model = sequence(tf, dense(tf));
    model.compile({ optimizer: 'sgd', loss: tf.losses.absoluteDifference });
    near((await reloaded(tf, model, { includeOptimizer: true })).evaluate(tf.ones([1, 1]), tf.fill([1, 1], 4)), 3);
  },
  'optimizer-rates'(tf) {
    const x = tf.variable(tf.scalar(0));
    Object.assign(tf.train.sgd(1), { learningRate: 2 }).minimize(() => x.mul(1), false, [x]);
    near(x, -2);
  },
  'adamax-weights': async (tf) => expect(await tf.train.adamax().getWeights()).toHaveLength(1),
  'moments-by-name'(tf) {
    const [a, b] = [0, 0].map((value) => tf.variable(tf.scalar(value)));
    const optimizer = tf.train.momentum(1, 0.5);
    for (const x of [a, b]) optimizer.minimize(() => x.mul(1), false, [x]);
    near(b, -1);
  },
  'variable-hooks': (tf) => heard('readVariable', () => tf.variable(tf.scalar(1)).add(1)),
  'tensor-hooks': (tf) => heard('onDataFreed', () => tf.scalar(1).dispose()),
  'layer-hooks': (tf) => heard('applyLayer', () => dense(tf).apply(tf.ones([1, 1]))),
};
