import { expect, test } from 'vitest';
import { createTrainStep, meanSquaredError, SparseAdam, useRuntime } from '../../src/index.ts';
import { arrayOf, recordedCases, tensorOf } from '../layers/reference.ts';
import { at, expectClose } from '../support.ts';

const { tf } = await useRuntime({ device: 'cpu' });
const [{ table, kernel, tokens, targets, expected }] = recordedCases('sparse');
const batchAt = (step) =>
  [tokens, targets]
    .map((spec) => arrayOf(spec).data.subarray(4 * step, 4 * step + 4))
    .map((data) => ({ data, shape: [4, 1] }));

function makeStep(options, compile) {
  const embedding = tf.layers.embedding({ inputDim: 20, outputDim: 3, inputLength: 1, weights: [tensorOf(table)] });
  const model = tf.sequential({
    layers: [embedding, tf.layers.dense({ units: 1, useBias: false, weights: [tensorOf(kernel)] })],
  });
  return {
    embedding,
    step: createTrainStep({ model, optimizer: new SparseAdam(options), loss: meanSquaredError(), compile }),
  };
}

test.each([{ strict: true }, false])("SparseAdam gives PyTorch's losses and table (compile %o)", (compile) => {
  const { embedding, step } = makeStep({ lr: 0.1 }, compile);
  expectClose(
    expected.losses.map((_, index) => step(at(index), batchAt(index)).loss),
    expected.losses,
  );
  expectClose(embedding.getWeights()[0].dataSync(), expected.table);
});

test('tables that match nothing are refused', () => {
  expect(() => makeStep({ tables: /words/ }).step(at(0), batchAt(0))).toThrow('finds no table');
});
