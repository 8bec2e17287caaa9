import { readFileSync } from 'node:fs';
import { Engine } from '@x/events';
import { createTrainStep, getRuntime, meanSquaredError, SGD } from '../../src/index.ts';
import { expect } from 'vitest';

/** What oracle/write.py recorded of a model. */
export const readRecord = (path) => JSON.parse(readFileSync(`${path}.json`, 'utf8'));

/** The largest difference from Keras's outputs, as a share of the largest of those. */
export function errorOf(model, { inputs, outputs }) {
  const { tf } = getRuntime();
  return tf.tidy(() => {
    const predicted = [model.predict(inputs.map((x) => tf.tensor(x)))].flat();
    expect(predicted.map(({ shape }) => shape)).toEqual(outputs.map((y) => tf.tensor(y).shape));
    expect(model.outputs.map(({ shape }) => shape.slice(1))).toEqual(predicted.map(({ shape }) => shape.slice(1)));
    return Math.max(
      ...predicted.map((y, i) => tf.div(tf.max(tf.abs(tf.sub(y, outputs[i]))), tf.max(tf.abs(outputs[i]))).arraySync()),
    );
  });
}

export function expectAsRecorded(model, record) {
  expect(errorOf(model, record)).toBeLessThan(1e-4);
  expect(model.trainableWeights.reduce((sum, weight) => sum + weight.read().size, 0)).toBe(record.trainable);
}

export async function expectToTrainCompiled(model, record, lr) {
  const { tf } = getRuntime();
  const one = (list) => (list.length === 1 ? list[0] : list);
  const batch = { x: one(record.inputs.map((x) => tf.tensor(x))), y: one(record.outputs.map((y) => tf.zerosLike(y))) };
  const losses = Object.fromEntries(model.outputNames.map((name) => [name, meanSquaredError()]));
  const step = createTrainStep({
    model,
    optimizer: new SGD({ lr }),
    loss: model.outputs.length === 1 ? meanSquaredError() : losses,
  });
  const before = model.trainableWeights[0].read().dataSync().slice();
  const { output } = await new Engine(step).run([batch, batch]);
  expect([step.isCompiled, Number.isFinite(output.loss)]).toEqual([true, true]);
  expect(tf.any(tf.notEqual(model.trainableWeights[0].read().flatten(), before)).arraySync()).toBe(1);
}
