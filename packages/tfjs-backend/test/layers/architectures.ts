import * as tf from '@tensorflow/tfjs';
import { GroupNormalization, MultiHeadAttention, PositionEmbedding } from '../../src/index.ts';

const { layers } = tf;
const through = (x, ...stack) => stack.reduce((y, layer) => layer.apply(y), x);
const residual = (x, ...stack) => layers.add().apply([x, through(x, ...stack)]);

/** A causal language model with the norm before each branch. */
export function transformer({ vocabulary = 11, context = 8, width = 16, heads = 2, blocks = 2, dropout = 0 } = {}) {
  const norm = (name) => layers.layerNormalization({ name, epsilon: 1e-5 });
  const drop = () => (dropout > 0 ? [layers.dropout({ rate: dropout })] : []);
  const tokens = tf.input({ shape: [context] });
  let x = through(
    tokens,
    layers.embedding({ name: 'tokens', inputDim: vocabulary, outputDim: width }),
    new PositionEmbedding({ name: 'positions', maxLength: context }),
  );
  for (let i = 0; i < blocks; i++) {
    const attention = new MultiHeadAttention({ name: `attention${i}`, numHeads: heads, causal: true, dropout });
    x = residual(x, norm(`attention_norm${i}`), attention, ...drop());
    const expand = layers.dense({ name: `expand${i}`, units: 4 * width, activation: 'gelu' });
    x = residual(
      x,
      norm(`mlp_norm${i}`),
      expand,
      ...drop(),
      layers.dense({ name: `contract${i}`, units: width }),
      ...drop(),
    );
  }
  return tf.model({
    inputs: tokens,
    outputs: through(x, norm('final_norm'), layers.dense({ name: 'head', units: vocabulary })),
  });
}

/** Segments 8 × 8 images into three classes. */
export function unet() {
  const block = (name, filters, groups?) => [
    layers.conv2d({ name, filters, kernelSize: 3, padding: 'same', useBias: false }),
    groups
      ? new GroupNormalization({ name: `${name}_norm`, groups })
      : layers.batchNormalization({ name: `${name}_norm` }),
    layers.reLU(),
  ];
  const images = tf.input({ shape: [8, 8, 1] });
  const skip = through(images, ...block('down', 4));
  const up = through(
    skip,
    layers.maxPooling2d({ poolSize: 2 }),
    ...block('bottom', 8, 2),
    layers.conv2dTranspose({ name: 'up', filters: 4, kernelSize: 2, strides: 2 }),
  );
  const head = layers.conv2d({ name: 'head', filters: 3, kernelSize: 1 });
  return tf.model({
    inputs: images,
    outputs: through([up, skip], layers.concatenate(), ...block('merge', 4, 2), head),
  });
}

/** Classifies 8 × 8 images into three classes. Its layers are the model `base` and the layer `head`. */
export function resnet() {
  const block = () => [
    layers.conv2d({ filters: 4, kernelSize: 3, padding: 'same', useBias: false }),
    layers.batchNormalization({ momentum: 0.9 }),
  ];
  const images = tf.input({ shape: [8, 8, 1] });
  const stem = through(images, ...block(), layers.reLU());
  const features = through(
    residual(stem, ...block(), layers.reLU(), ...block()),
    layers.reLU(),
    layers.globalAveragePooling2d({}),
  );
  const base = tf.model({ name: 'base', inputs: images, outputs: features });
  return tf.sequential({ layers: [base, layers.dropout({ rate: 0.1 }), layers.dense({ name: 'head', units: 3 })] });
}

/** Makes an 8 × 8 image from four random numbers. */
export function generator() {
  return tf.sequential({
    layers: [
      layers.dense({ inputShape: [4], units: 64, useBias: false }),
      layers.reshape({ targetShape: [4, 4, 4] }),
      layers.batchNormalization(),
      layers.reLU(),
      layers.conv2dTranspose({ filters: 1, kernelSize: 4, strides: 2, padding: 'same', activation: 'tanh' }),
    ],
  });
}

/** Scores an 8 × 8 image. */
export function critic() {
  return tf.sequential({
    layers: [
      layers.conv2d({ inputShape: [8, 8, 1], filters: 4, kernelSize: 3, strides: 2, padding: 'same' }),
      layers.layerNormalization(),
      layers.leakyReLU({ alpha: 0.2 }),
      layers.flatten(),
      layers.dense({ units: 1 }),
    ],
  });
}
