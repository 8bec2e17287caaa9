import { expect } from 'vitest';
import { near, taped, type Checks } from './support.ts';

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
};
