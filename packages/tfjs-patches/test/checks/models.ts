import { randomNormal } from '@tensorflow/tfjs';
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
  'model-execution'(tf) {
    const input = tf.input({ shape: [100] });
    const model = tf.model({
      inputs: input,
      outputs: tf.layers.dropout({ rate: 0.5 }).apply(input, { training: true }),
    });
    near(model.predict(tf.ones([1, 100])).min(), 0);
    const stack = sequence(tf, dense(tf), tf.layers.rescaling({ scale: 2 }));
    near(stack.predict(tf.ones([1, 1])), 2);
    stack.pop();
    near(stack.predict(tf.ones([1, 1])), 1);
  },
  async constraints(tf) {
    const model = sequence(tf, dense(tf, { kernelConstraint: 'nonNeg' }));
    model.compile({ optimizer: tf.train.sgd(1), loss: 'meanSquaredError' });
    await model.trainOnBatch(tf.ones([1, 1]), tf.fill([1, 1], -9));
    near(model.getWeights()[0], 0);
  },
  async 'shared-layers'(tf) {
    const [input, shared] = [tf.input({ shape: [1] }), dense(tf)];
    const loaded = await reloaded(
      tf,
      tf.model({ inputs: input, outputs: shared.apply(sequence(tf, shared).apply(input)) }),
    );
    expect(loaded.layers[1].layers[0]).toBe(loaded.layers[2]);
  },
  async 'weight-names'(tf) {
    const input = tf.input({ shape: [1] });
    const [a, b] = [2, 3].map((value) =>
      sequence(tf, dense(tf, { name: 'twin', kernelInitializer: tf.initializers.constant({ value }) })),
    );
    near(
      (await reloaded(tf, tf.model({ inputs: input, outputs: b.apply(a.apply(input)) }))).predict(tf.ones([1, 1])),
      6,
    );
  },
  async 'model-loading'(tf) {
    const [a, b] = [0, 1].map(() => tf.input({ shape: [1] }));
    const [shared, twice] = [dense(tf), dense(tf, { kernelInitializer: tf.initializers.constant({ value: 2 }) })];
    // The first call of `shared` has to wait for a layer that is listed after it.
    const outputs = [shared.apply(twice.apply(a)), twice.apply(shared.apply(b))];
    const json = tf.model({ inputs: [a, b], outputs }).toJSON(null, false);
    json.config.layers.sort((first, second) => Number(first.name === twice.name) - Number(second.name === twice.name));
    near((await tf.models.modelFromJSON(json)).predict([tf.ones([1, 1]), tf.zeros([1, 1])])[0], 2);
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
  'kernel-hooks': (tf) => heard('beforeKernel', () => tf.neg(1)),
  'draw-hooks': () => heard('beforeStockDraw', () => randomNormal([1])),
  'layer-hooks': (tf) => heard('applyLayer', () => dense(tf).apply(tf.ones([1, 1]))),
};
