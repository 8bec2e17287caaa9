import * as tf from '@tensorflow/tfjs';
import { MultiHeadAttention, PositionEmbedding, type NdArray } from '@x/train';

const [VOCABULARY, CONTEXT, WIDTH] = [96, 64, 128];
const { layers } = tf;

export interface Batch {
  x: NdArray;
  y: NdArray;
}

export interface Workload {
  makeModel(): tf.LayersModel;
  makeBatch(): Batch;
  /** Steps in one timed pass. */
  steps: number;
}

function random(shape: number[], classes?: number): NdArray {
  const length = tf.util.sizeFromShape(shape);
  const data = classes
    ? Int32Array.from({ length }, () => Math.random() * classes)
    : Float32Array.from({ length }, Math.random);
  return { data, shape };
}

function through(x: tf.SymbolicTensor, ...stack: tf.layers.Layer[]): tf.SymbolicTensor {
  return stack.reduce((y, layer) => layer.apply(y) as tf.SymbolicTensor, x);
}

function classifier(shape: number[], steps: number, makeLayers: () => tf.layers.Layer[]): Workload {
  return {
    steps,
    makeBatch: () => ({ x: random([64, ...shape]), y: random([64], 10) }),
    makeModel() {
      const inputs = tf.input({ shape });
      return tf.model({ inputs, outputs: through(inputs, ...makeLayers(), layers.dense({ units: 10 })) });
    },
  };
}

function transformer(): tf.LayersModel {
  const norm = (): tf.layers.Layer => layers.layerNormalization({ epsilon: 1e-5 });
  const dropout = (): tf.layers.Layer => layers.dropout({ rate: 0.1 });
  const residual = (x: tf.SymbolicTensor, ...stack: tf.layers.Layer[]): tf.SymbolicTensor =>
    layers.add().apply([x, through(x, norm(), ...stack, dropout())]) as tf.SymbolicTensor;

  const inputs = tf.input({ shape: [CONTEXT], dtype: 'int32' });
  const embedding = layers.embedding({ inputDim: VOCABULARY, outputDim: WIDTH });
  let x = through(inputs, embedding, new PositionEmbedding({ maxLength: CONTEXT }));
  for (let block = 0; block < 2; block++) {
    x = residual(x, new MultiHeadAttention({ numHeads: 4, causal: true, dropout: 0.1 }));
    x = residual(x, layers.dense({ units: 4 * WIDTH, activation: 'gelu' }), dropout(), layers.dense({ units: WIDTH }));
  }
  return tf.model({ inputs, outputs: through(x, norm(), layers.dense({ units: VOCABULARY })) });
}

/** The models of step_time.py. */
export const workloads = {
  mlp: classifier([784], 200, () => [256, 128].map((units) => layers.dense({ units, activation: 'relu' }))),
  cnn: classifier([28, 28, 1], 60, () => [
    ...[16, 32].flatMap((filters) => [
      layers.conv2d({ filters, kernelSize: 3, activation: 'relu' }),
      layers.maxPooling2d({ poolSize: 2 }),
    ]),
    layers.flatten(),
  ]),
  // PyTorch's gates are sigmoids. Stock tfjs takes seconds to make an orthogonal matrix.
  lstm: classifier([28, 28], 60, () => [
    layers.lstm({ units: 64, recurrentActivation: 'sigmoid', recurrentInitializer: 'glorotUniform' }),
  ]),
  transformer: {
    steps: 12,
    makeModel: transformer,
    makeBatch: () => ({ x: random([16, CONTEXT], VOCABULARY), y: random([16, CONTEXT], VOCABULARY) }),
  },
} satisfies Record<string, Workload>;
