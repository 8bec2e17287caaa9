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
import { critic, generator, resnet, transformer, unet } from './architectures.ts';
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

function supervised(model, loss, batchAt) {
  const step = createTrainStep({ model, loss, optimizer: new AdamW({ lr: 0.01 }), clipNorm: 1, compile: strict });
  return { model, steps: [step], batchAt };
}

const runs = {
  transformer: () =>
    supervised(
      transformer({ blocks: 1, dropout: 0.1 }),
      crossEntropy({ ignoreIndex: 0, labelSmoothing: 0.1 }),
      (seed) => {
        const tokens = arrayOf({ shape: [4, 8], seed, classes: 11 });
        return { x: tokens, y: tokens };
      },
    ),
  'U-Net': () =>
    supervised(unet(), segmentation, (seed) => ({
      x: images(seed),
      y: arrayOf({ shape: [4, 8, 8], seed, classes: 3 }),
    })),
  ResNet: () => supervised(resnet(), crossEntropy(), classified),
  'GAN with a gradient penalty'(tf) {
    const model = { generator: generator(), critic: critic() };
    const fake = () => model.generator.apply(tf.randomNormal([4, 4]), { training: true });
    const score = (x) => model.critic.apply(x, { training: true }) as tfjs.Tensor;
    function criticLoss(real) {
      const made = fake();
      const mixed = tf.add(real, tf.mul(tf.sub(made, real), tf.randomUniform([4, 1, 1, 1])));
      const slopes = tf.grad((x) => score(x).sum())(mixed);
      const penalty = slopes.square().sum([1, 2, 3]).sqrt().sub(1).square().mean();
      return score(made).mean().sub(score(real).mean()).add<tfjs.Scalar>(penalty.mul(10));
    }
    const stepFor = (part, objective) =>
      createTrainStep({ model: part, objective, optimizer: new Adam({ lr: 0.01 }), compile: strict });
    const steps = [stepFor(model.critic, criticLoss), stepFor(model.generator, () => score(fake()).mean().neg())];
    return { model, steps, batchAt: images };
  },
};

test.each(Object.keys(runs))('the %s learns compiled, and resumes exactly', async (name) => {
  const start = async () => runs[name]((await useRuntime({ device: 'cpu', seed: 3 })).tf);
  const train = ({ steps, batchAt }, iterations) =>
    iterations.map((i) => steps.map((step) => step(at(i), batchAt(1 + (i % 2))).loss));

  const unbroken = await start();
  const early = train(unbroken, [1, 2, 3, 4]);
  const saved = {
    weights: weightState(unbroken.model).stateDict(),
    steps: unbroken.steps.map((step) => step.stateDict()),
  };
  const late = train(unbroken, [5, 6, 7, 8, 9, 10, 11]);
  expect(late.at(-1)[0]).toBeLessThan(early[0][0]);

  const resumed = await start();
  weightState(resumed.model).loadStateDict(saved.weights);
  resumed.steps.forEach((step, index) => step.loadStateDict(saved.steps[index]));
  expect(train(resumed, [5, 6, 7, 8, 9, 10, 11])).toEqual(late);
  expect(weightState(resumed.model).stateDict()).toEqual(weightState(unbroken.model).stateDict());
  expect([...unbroken.steps, ...resumed.steps].every((step) => step.isCompiled)).toBe(true);
});

test('a compiled step follows freezing and unfreezing, batch-norm statistics included', async () => {
  await useRuntime({ device: 'cpu' });
  const { model, steps } = supervised(resnet(), crossEntropy(), classified);
  const parts = [model.getLayer('base'), model.getLayer('head')];
  let iteration = 0;
  function changedByTraining() {
    const before = parts.map(valuesOf);
    for (const seed of [1, 2]) steps[0](at(++iteration), classified(seed));
    return parts.map((part, i) => new Set(valuesOf(part).map((values, j) => `${values}` !== `${before[i][j]}`)));
  }
  const [all, none] = [new Set([true]), new Set([false])];

  expect(changedByTraining()).toEqual([all, all]);
  freeze(parts[0]);
  expect(changedByTraining()).toEqual([none, all]);
  unfreeze(model);
  expect(changedByTraining()).toEqual([all, all]);
  expect(steps[0].isCompiled).toBe(true);
});
