import * as tfjs from '@tensorflow/tfjs';
import { describe, expect, test } from 'vitest';
import {
  Adam,
  AdamW,
  createTrainStep,
  crossEntropy,
  dice,
  freeze,
  unfreeze,
  useRuntime,
  weightState,
} from '../../src/index.ts';
import { at, expectClose } from '../support.ts';
import { resnet, transformer, unet } from './architectures.ts';
import { arrayOf, recordedCases, valuesOf } from './reference.ts';

const strict = { strict: true };
const segmentation = (logits, labels) => tfjs.add<tfjs.Scalar>(dice()(logits, labels), crossEntropy()(logits, labels));
const images = (seed) => arrayOf({ shape: [4, 8, 8, 1], seed });
const classified = (seed) => ({ x: images(seed), y: arrayOf({ shape: [4], seed, classes: 3 }) });

describe.each(recordedCases('architectures'))('the $name has the losses of PyTorch over 20 steps', (recorded) => {
  test.each([
    ['cpu', strict],
    ['cpu', false],
    ['js', false],
  ] as const)('on %s, compile %o', async (device, compile) => {
    await useRuntime({ device });
    const [model, loss] = recorded.name === 'unet' ? [unet(), segmentation] : [transformer(), crossEntropy()];
    const weights = Object.fromEntries(
      Object.entries<never>(recorded.weights).map(([name, each]) => [name, arrayOf(each)]),
    );
    expect(model.trainableWeights.map((weight) => weight.originalName).sort()).toEqual(Object.keys(weights).sort());
    weightState(model).loadStateDict({ ...weightState(model).stateDict(), ...weights });
    const { type, ...options } = recorded.optimizer;
    const step = createTrainStep({ model, loss, compile, optimizer: new { Adam, AdamW }[type](options) });

    const batches = recorded.batches.map(({ x, y }) => ({ x: arrayOf(x), y: arrayOf(y) }));
    const losses = recorded.expected.losses.map((_, i) => step(at(i + 1), batches[i % batches.length]).loss);
    expectClose(losses, recorded.expected.losses, 1e-4);
    expect(step.isCompiled).toBe(compile !== false);
  });
});

test('a compiled step follows freezing and unfreezing, batch-norm statistics included', async () => {
  await useRuntime({ device: 'cpu' });
  const model = resnet();
  const step = createTrainStep({ model, loss: crossEntropy(), optimizer: new AdamW({ lr: 0.01 }), compile: strict });
  const parts = [model.getLayer('base'), model.getLayer('head')];
  let iteration = 0;
  function changedByTraining() {
    const before = parts.map(valuesOf);
    for (const seed of [1, 2]) step(at(++iteration), classified(seed));
    return parts.map((part, i) => new Set(valuesOf(part).map((values, j) => `${values}` !== `${before[i][j]}`)));
  }
  const [all, none] = [new Set([true]), new Set([false])];

  expect(changedByTraining()).toEqual([all, all]);
  freeze(parts[0]);
  expect(changedByTraining()).toEqual([none, all]);
  unfreeze(model);
  expect(changedByTraining()).toEqual([all, all]);
  expect(step.isCompiled).toBe(true);
});
