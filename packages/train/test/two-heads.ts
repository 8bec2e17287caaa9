import { Adam, crossEntropy, huber, inMemory, useRuntime } from '@x/train';
import { arrayOf, recordedCases } from '../../tfjs-backend/test/layers/reference.ts';

export const recorded = recordedCases('outputs');

const arraysOf = (specs) => Object.fromEntries(Object.entries(specs).map(([name, spec]) => [name, arrayOf(spec)]));

/** The model, losses and data of a recording from PyTorch. */
export async function twoHeads({ kernels, data, sampleWeights, classWeights, lossWeights }) {
  const { tf } = await useRuntime({ device: 'cpu', seed: 0, threads: 1 });
  function dense(name, input, activation) {
    const { data: kernel, shape } = arrayOf(kernels[name]);
    const weights = [tf.tensor(kernel, shape), tf.zeros([shape[1]])];
    return tf.layers.dense({ name, units: shape[1], activation, weights }).apply(input);
  }
  const inputs = [tf.input({ name: 'photo', shape: [3] }), tf.input({ name: 'facts', shape: [2] })];
  const hidden = dense('hidden', tf.layers.concatenate().apply(inputs), 'tanh');
  const [{ photo, facts, kind, price }, weights] = [arraysOf(data), arraysOf(sampleWeights)];
  const sampleWeight = weights.kind ?? (weights.price && weights);
  return {
    model: tf.model({ inputs, outputs: [dense('kind', hidden), dense('price', hidden)] }),
    optimizer: new Adam({ lr: 0.05 }),
    loss: { price: huber(), kind: crossEntropy({ classWeights: classWeights ?? undefined }) },
    lossWeights,
    data: inMemory({ x: { facts, photo }, y: { price, kind }, ...(sampleWeight && { sampleWeight }) }),
  };
}
