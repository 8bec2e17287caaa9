// Each has a twin of the same name in step_time.py.
import * as tf from '@tensorflow/tfjs';
import { MultiHeadAttention, PositionEmbedding } from '@x/train';

type Layer = tf.layers.Layer;
type Symbolic = tf.SymbolicTensor;

export interface Sizes {
  /** Of one sample. Channels come last. */
  shape: number[];
  width: number;
  classes: number;
  /** The size of the vocabulary, if the inputs are tokens. */
  tokens?: number;
  depth?: number;
}

const { layers } = tf;

const through = (x: Symbolic, ...stack: Layer[]): Symbolic => stack.reduce((y, layer) => layer.apply(y) as Symbolic, x);
const add = (a: Symbolic, b: Symbolic): Symbolic => layers.add().apply([a, b]) as Symbolic;
const relu = (units: number): Layer => layers.dense({ units, activation: 'relu' });
const dropout = (): Layer => layers.dropout({ rate: 0.1 });
const batchNorm = (): Layer => layers.batchNormalization({ momentum: 0.9, epsilon: 1e-5 });
const embedding = ({ tokens, width }: Sizes): Layer => layers.embedding({ inputDim: tokens!, outputDim: width });
const normedConv = (filters: number, kernelSize: number, strides = 1): Layer[] => [
  layers.conv2d({ filters, kernelSize, strides, padding: 'same', useBias: false }),
  batchNorm(),
];
// PyTorch's gates are sigmoids. Stock tfjs takes seconds to make an orthogonal matrix.
const RECURRENT = { recurrentActivation: 'sigmoid', recurrentInitializer: 'glorotUniform' } as const;
const AS_PYTORCH_GRU = { ...RECURRENT, resetAfter: true };

function classifier({ shape, tokens, classes }: Sizes, body: Layer[] | ((x: Symbolic) => Symbolic)): tf.LayersModel {
  const inputs = tf.input({ shape, dtype: tokens ? 'int32' : 'float32' });
  const features = Array.isArray(body) ? through(inputs, ...body) : body(inputs);
  return tf.model({ inputs, outputs: through(features, layers.dense({ units: classes })) });
}

export const mlp = (sizes: Sizes): tf.LayersModel => classifier(sizes, [relu(2 * sizes.width), relu(sizes.width)]);

export const tabular = (sizes: Sizes): tf.LayersModel =>
  classifier(sizes, [relu(2 * sizes.width), dropout(), relu(sizes.width), dropout()]);

export function cnn(sizes: Sizes): tf.LayersModel {
  const stages = [sizes.width, 2 * sizes.width].flatMap((filters) => [
    layers.conv2d({ filters, kernelSize: 3, activation: 'relu' }),
    layers.maxPooling2d({ poolSize: 2 }),
  ]);
  return classifier(sizes, [...stages, layers.flatten()]);
}

export const lstm = (sizes: Sizes): tf.LayersModel =>
  classifier(sizes, [layers.lstm({ units: sizes.width, ...RECURRENT })]);

export function gru(sizes: Sizes): tf.LayersModel {
  const layer = layers.gru({ units: sizes.width, ...AS_PYTORCH_GRU }) as tf.RNN;
  return classifier(sizes, [embedding(sizes), layers.bidirectional({ layer, mergeMode: 'concat' })]);
}

export const bagOfTokens = (sizes: Sizes): tf.LayersModel =>
  classifier(sizes, [embedding(sizes), layers.globalAveragePooling1d(), relu(sizes.width)]);

/** `factors` are the widths of the blocks, as multiples. A block that widens also halves the picture. */
export function resNet(sizes: Sizes, factors = [1, 2, 4]): tf.LayersModel {
  return classifier(sizes, (input) => {
    let x = through(input, ...normedConv(sizes.width, 3), layers.reLU());
    for (const filters of factors.map((factor) => factor * sizes.width)) {
      const strides = filters / x.shape[3]!;
      const branch = through(x, ...normedConv(filters, 3, strides), layers.reLU(), ...normedConv(filters, 3));
      x = through(add(branch, strides === 1 ? x : through(x, ...normedConv(filters, 1, strides))), layers.reLU());
    }
    return through(x, layers.globalAveragePooling2d({}));
  });
}

export function mobileNet(sizes: Sizes): tf.LayersModel {
  const relu6 = (): Layer => layers.activation({ activation: 'relu6' });
  const blocks = [2, 4, 4, 8, 8].flatMap((factor, index) => [
    layers.depthwiseConv2d({ kernelSize: 3, strides: 1 + (index % 2), padding: 'same', useBias: false }),
    ...[batchNorm(), relu6(), ...normedConv(factor * sizes.width, 1), relu6()],
  ]);
  return classifier(sizes, [...normedConv(sizes.width, 3, 2), relu6(), ...blocks, layers.globalAveragePooling2d({})]);
}

export function transformer(sizes: Sizes): tf.LayersModel {
  const { width, shape, depth } = sizes;
  const norm = (): Layer => layers.layerNormalization({ epsilon: 1e-5 });
  const residual = (x: Symbolic, ...stack: Layer[]): Symbolic => add(x, through(x, norm(), ...stack, dropout()));
  return classifier(sizes, (input) => {
    let x = through(input, embedding(sizes), new PositionEmbedding({ maxLength: shape[0]! }));
    for (let block = 0; block < depth!; block++) {
      x = residual(x, new MultiHeadAttention({ numHeads: 4, causal: true, dropout: 0.1 }));
      x = residual(
        x,
        layers.dense({ units: 4 * width, activation: 'gelu' }),
        dropout(),
        layers.dense({ units: width }),
      );
    }
    return through(x, norm());
  });
}
