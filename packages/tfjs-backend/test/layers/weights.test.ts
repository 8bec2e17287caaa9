import * as tf from '@tensorflow/tfjs';
import { beforeAll, describe, expect, test } from 'vitest';
import { freeze, unfreeze, useRuntime } from '../../src/index.ts';
import { expectClose } from '../support.ts';
import { reloaded, tensorOf, valuesOf } from './reference.ts';

beforeAll(() => useRuntime({ device: 'cpu' }));

const dense = (options = {}) => tf.layers.dense({ units: 2, inputShape: [2], ...options });
const lstm = (options = {}) => tf.layers.lstm({ units: 2, returnSequences: true, ...options });
const stack = (...layers) => tf.sequential({ layers });
const sequence = () => tf.layers.inputLayer({ inputShape: [3, 2] });
const input = (model) => tensorOf({ shape: [4, ...model.inputs[0].shape.slice(1)], seed: 1 });
const penalty = (model) => tf.addN(model.calculateLosses()).arraySync();
const ones = { kernelInitializer: 'ones', kernelRegularizer: tf.regularizers.l1({ l1: 1 }) };

/** Takes a step with no list of variables, and tells for each layer whether any weight moved. */
function movedByMinimize(model) {
  const before = model.layers.map(valuesOf);
  tf.train.sgd(0.1).minimize(() => model.apply(input(model), { training: true }).sub(1).square().mean());
  return model.layers.map((layer, index) => `${valuesOf(layer)}` !== `${before[index]}`);
}

/** Holds sub-layers in a field and in a list, made at different times, and leaves building them to `call`. */
class Block extends tf.layers.Layer {
  static className = 'Block';
  norm = tf.layers.batchNormalization();
  branches: tf.layers.Layer[] = [];

  override build() {
    this.branches = [dense(ones), dense()];
  }

  override call(inputs, kwargs) {
    return tf.tidy(() =>
      tf.addN(this.branches.map((branch) => branch.apply(this.norm.apply(inputs, kwargs)) as tf.Tensor)),
    );
  }
}

/** Builds its sub-layers itself, and one of them has sub-layers and a link back. */
class Tower extends tf.layers.Layer {
  static className = 'Tower';
  parts = { first: dense(), second: dense(), block: Object.assign(new Block(), { owner: this }) };

  override build(shape) {
    this.parts.first.build(shape);
    this.parts.second.build(shape);
  }

  override call(inputs, kwargs) {
    return tf.tidy(() => Object.values(this.parts).reduce((x, part) => part.apply(x, kwargs), inputs));
  }
}

beforeAll(() => [Block, Tower].forEach((layer) => tf.serialization.registerClass<tf.layers.Layer>(layer)));

describe('freezing', () => {
  const kinds = {
    dense: (options) => tf.layers.dense({ units: 2, ...options }),
    'batch norm': (options) => tf.layers.batchNormalization(options),
    recurrent: lstm,
    bidirectional: (options) => tf.layers.bidirectional({ layer: lstm() as tf.RNN, mergeMode: 'sum', ...options }),
    'time-distributed': (options) => tf.layers.timeDistributed({ layer: dense(), ...options }),
    custom: (options) => new Tower(options),
  };

  test.each(Object.keys(kinds))(
    'a %s layer stays still, whether built frozen, loaded frozen or frozen later',
    async (kind) => {
      const model = stack(sequence(), kinds[kind]({ trainable: false }), tf.layers.dense({ units: 1 }));
      expect(movedByMinimize(model)).toEqual([false, false, true]);
      expect(movedByMinimize(await reloaded(model))).toEqual([false, false, true]);
      unfreeze(model);
      expect(movedByMinimize(model)).toEqual([false, true, true]);
      freeze(model.layers[1]);
      model.compile({ optimizer: 'sgd', loss: 'meanSquaredError' });
      expect(movedByMinimize(model)).toEqual([false, false, true]);
    },
  );

  test('reaches into nested models, and a part of a frozen model can be unfrozen', () => {
    const model = stack(stack(dense(), tf.layers.batchNormalization()), dense());
    freeze(model);
    unfreeze(model.layers[1]);
    expect(movedByMinimize(model)).toEqual([false, true]);
    expect(model.trainableWeights).toEqual(model.layers[1].weights);
  });

  test('batch norm then trains as it predicts', () => {
    const model = stack(dense(), tf.layers.batchNormalization());
    freeze(model.layers);
    expectClose(
      (model.apply(input(model), { training: true }) as tf.Tensor).dataSync(),
      (model.predict(input(model)) as tf.Tensor).dataSync(),
    );
  });
});

describe('getWeights', () => {
  test('gives copies, which setWeights puts back in place whatever has been frozen since', () => {
    const model = stack(dense(), tf.layers.batchNormalization(), dense(), dense());
    const [best, values] = [model.getWeights(), model.layers.map(valuesOf)];
    movedByMinimize(model);
    freeze(model.layers[0]);
    model.setWeights(best);
    tf.dispose(best);
    expect(model.layers.map(valuesOf)).toEqual(values);
  });

  test('keeps the stock order: weights that learn, then statistics', () => {
    const model = stack(tf.layers.batchNormalization({ inputShape: [2] }), dense());
    const names = model.weights.map((weight) => weight.originalName.split('/')[1]);
    expect(names).toEqual(['gamma', 'beta', 'kernel', 'bias', 'moving_mean', 'moving_variance']);
  });

  test('leaves no tensor behind in save, load and dispose', async () => {
    const tensors = tf.memory().numTensors;
    const model = stack(dense(), new Tower({}));
    (await reloaded(model)).dispose();
    model.dispose();
    expect(tf.memory().numTensors).toBe(tensors);
  });
});

describe("a custom layer's sub-layers", () => {
  test('are listed, regularized, trained by fit, saved and loaded', async () => {
    const model = stack(new Tower({ name: 'tower', inputShape: [2] }));
    expect(model.weights).toHaveLength(12);
    expect(model.trainableWeights).toHaveLength(10);
    expect(model.weights.map((weight) => weight.originalName)).toContain('tower/parts.block/branches.1/kernel');
    expect(penalty(model)).toBe(4);

    const before = valuesOf(model);
    model.compile({ optimizer: 'adam', loss: 'meanSquaredError' });
    await model.fit(input(model), tf.ones([4, 2]), { verbose: 0 });
    const kernels = model.weights.flatMap((weight, index) => (/kernel|moving_v/.test(weight.name) ? index : []));
    for (const index of kernels) expect(valuesOf(model)[index]).not.toEqual(before[index]);
    expect(valuesOf(await reloaded(model))).toEqual(valuesOf(model));
  });

  test('count once, under their own name, if they are also layers of the model', () => {
    const shared = dense({ name: 'shared', ...ones });
    const tied = Object.assign(tf.layers.activation({ activation: 'linear' }), { shared });
    const model = stack(shared, tied);
    expect(model.weights.map((weight) => weight.originalName)).toEqual(['shared/kernel', 'shared/bias']);
    expect(penalty(model)).toBe(4);
    model.loadWeights({ 'shared/kernel': tf.zeros([2, 2]), 'shared/bias': tf.ones([2]) });
    expect(valuesOf(model)).toEqual([
      [0, 0, 0, 0],
      [1, 1],
    ]);
    expect(model.dispose().numDisposedVariables).toBe(2);
  });

  test('that cannot be built ahead are an error with the cure', () => {
    class Picky extends Block {
      override call(): never {
        throw new Error('not for zeros');
      }
    }
    expect(() => stack(new Picky({ inputShape: [2] }))).toThrow(/not for zeros.*Build them in its build method/);
  });
});

test('the regularizers of recurrent layers and of nested models count', () => {
  expect(penalty(stack(sequence(), lstm(ones)))).toBe(16);
  expect(penalty(stack(sequence(), tf.layers.bidirectional({ layer: lstm(ones) as tf.RNN })))).toBe(32);
  expect(penalty(stack(stack(dense(ones)), dense()))).toBe(4);
});

describe('a model saved with a function as its loss', () => {
  const step = (model) => model.trainOnBatch(input(model), tf.oneHot([0, 1, 1, 0], 2).toFloat());
  async function trainedAndReloaded(loss) {
    const model = stack(dense());
    model.compile({ optimizer: tf.train.adam(0.1), loss });
    await step(model);
    return [model, await reloaded(model, { includeOptimizer: true })] as const;
  }

  test("trains on after loading, if the function is one of tfjs's", async () => {
    const [model, loaded] = await trainedAndReloaded(tf.losses.softmaxCrossEntropy);
    expect(await step(loaded)).toBe(await step(model));
    expectClose(valuesOf(loaded), valuesOf(model));
  });

  test('says otherwise how to go on, and that keeps the moments', async () => {
    const loss = (targets, predictions) => targets.sub(predictions).abs().mean();
    const [model, loaded] = await trainedAndReloaded(loss);
    await expect(step(loaded)).rejects.toThrow(/model.compile\(\{ optimizer: model.optimizer, loss \}\)/);
    loaded.compile({ optimizer: loaded.optimizer, loss });
    expect(await step(loaded)).toBe(await step(model));
    expectClose(valuesOf(loaded), valuesOf(model));
  });
});
