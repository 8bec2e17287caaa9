import { expect, vi } from 'vitest';
import { near, sequence, taped, type Checks } from './support.ts';

export const layerChecks: Checks = {
  gelu: (tf) =>
    expect(taped(tf, () => tf.layers.activation({ activation: 'gelu' }).apply(tf.ones([1, 1])))).toContain('gelu'),
  'normalization-layers'(tf) {
    const layer = tf.layers.batchNormalization({ trainable: false });
    layer.apply(tf.ones([2, 1]), { training: true });
    near(layer.getWeights().at(-2), 0);
  },
  'convolution-layers'(tf) {
    const layer = tf.layers.depthwiseConv2d({ kernelSize: [1, 2], dilationRate: 2, depthwiseInitializer: 'ones' });
    near(layer.apply(tf.tensor([1, 2, 4], [1, 1, 3, 1])), 5);
  },
  'recurrent-dropout'(tf) {
    const layer = tf.layers.rnn({ cell: [tf.layers.simpleRNNCell({ units: 1, dropout: 0.5 })] });
    const draw = () => layer.apply(tf.ones([64, 1, 1]), { training: true }).arraySync();
    expect(draw()).not.toEqual(draw());
  },
  'recurrent-layers': (tf) =>
    expect(taped(tf, () => tf.layers.lstm({ units: 1 }).apply(tf.ones([1, 2, 1])))).toContain('recurrent'),
  'gru-reset-after'(tf) {
    const layer = tf.layers.gru({ units: 1, resetAfter: true });
    layer.apply(tf.ones([1, 1, 1]));
    expect(layer.weights.at(-1).shape).toEqual([2, 3]);
  },
  'activation-names': (tf) => near(tf.layers.activation({ activation: 'hardSigmoidV3' }).apply(tf.tensor([1.5])), 0.75),
  'rectifier-layers': (tf) => near(tf.layers.reLU({ negativeSlope: 0.5 }).apply(tf.tensor([-2])), -1),
  'pooling-layers': (tf) =>
    expect(tf.layers.globalMaxPooling2d({ keepdims: true }).apply(tf.ones([1, 2, 2, 1])).rank).toBe(4),
  'image-layers'(tf) {
    const model = sequence(tf, tf.layers.centerCrop({ height: 1, width: 1, inputShape: [3, 3, 1] }));
    near(model.predict(tf.range(0, 9).reshape([1, 3, 3, 1])), 4);
    expect(tf.layers.cropping2D({ cropping: 1 }).apply(tf.input({ shape: [null, 4, 1] })).shape).toEqual([
      null,
      null,
      2,
      1,
    ]);
  },
  'noise-layers': (tf) =>
    near(
      tf.layers
        .alphaDropout({ rate: 0.3 })
        .apply(tf.zeros([1, 20000]), { training: true })
        .mean(),
      0,
      1,
    ),
  'reshaping-layers': (tf) =>
    expect(sequence(tf, tf.layers.reshape({ targetShape: [2, -1], inputShape: [6] })).outputShape).toEqual([
      null,
      2,
      3,
    ]),
  'embedding-dtype'(tf) {
    const model = sequence(tf, tf.layers.embedding({ inputDim: 2, outputDim: 1, inputShape: [1], dtype: 'int32' }));
    expect(model.weights[0].dtype).toBe('float32');
  },
  'category-encoding': (tf) =>
    near(
      sequence(tf, tf.layers.categoryEncoding({ numTokens: 3, inputShape: [2] })).predict(tf.tensor([[0, 2]])),
      [1, 0, 1],
    ),
  async 'activity-regularizers'(tf) {
    const model = sequence(
      tf,
      tf.layers.reLU({ inputShape: [1], activityRegularizer: tf.regularizers.l2({ l2: 0.5 }) }),
    );
    model.add(tf.layers.dense({ units: 1, kernelInitializer: 'zeros' }));
    model.compile({ optimizer: 'sgd', loss: 'meanSquaredError' });
    near(await model.trainOnBatch(tf.tensor([[2], [4]]), tf.zeros([2, 1])), 5);
  },
  initializers: (tf) => near(tf.moments(tf.initializers.heNormal({ seed: 1 }).apply([2, 10000])).variance, 1, 1),
  orthogonal(tf) {
    const warn = vi.spyOn(console, 'warn').mockClear();
    for (const shape of [
      [45, 50],
      [7, 7],
      [9, 2],
    ]) {
      const q = tf.initializers.orthogonal({}).apply(shape);
      const isWide = shape[0] < shape[1];
      near(tf.matMul(q, q, !isWide, isWide), tf.eye(Math.min(...shape)));
    }
    expect(warn).not.toHaveBeenCalled();
  },
  'unknown-options'(tf) {
    expect(() => tf.layers.globalMaxPooling2d({ keepDims: true })).toThrow('Did you mean "keepdims"?');
    expect(() => tf.initializers.randomNormal({ std: 1 })).toThrow('no option "std"');
    expect(() => tf.regularizers.l2({ l1: 1 })).toThrow('no option "l1"');
    expect(() => tf.constraints.maxNorm({ max_value: 1 })).toThrow('Did you mean "maxValue"?');
    expect(tf.regularizers.l2({ l2: 0.5 }).getConfig()).toEqual({ l1: 0, l2: 0.5 });
  },
};
