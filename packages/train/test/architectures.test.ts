import { expect, test } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { critic, generator, resnet, transformer, unet } from '../../tfjs-backend/test/layers/architectures.ts';
import { arrayOf } from '../../tfjs-backend/test/layers/reference.ts';
import {
  Adam,
  AdamW,
  createTrainStep,
  crossEntropy,
  DataLoader,
  dice,
  Events,
  freeze,
  inMemory,
  Trainer,
  useRuntime,
  warmupCosineSchedule,
  weightState,
} from '../src/index.ts';

const compile = { strict: true };
const images = arrayOf({ shape: [12, 8, 8, 1], seed: 1 });
const tokens = arrayOf({ shape: [12, 8], seed: 2, classes: 11 });

/** For each architecture: its samples, the Trainer's options, and which weights must stay as they are. */
const recipes = {
  transformer: () => ({
    samples: { x: tokens, y: tokens },
    model: transformer({ blocks: 1, dropout: 0.1 }),
    optimizer: new AdamW({ lr: 0.02 }),
    loss: crossEntropy({ ignoreIndex: 0, labelSmoothing: 0.1 }),
    schedule: warmupCosineSchedule({ warmupSteps: 2, tTotal: 12 }),
    scheduleBy: 'step',
    clipNorm: 1,
  }),

  'fine-tuned ResNet'() {
    const model = resnet();
    freeze(model.getLayer('base'));
    const y = Int32Array.from({ length: 12 }, (_, row) => row % 3);
    const samples = { x: { ...images, data: images.data.map((pixel, i) => pixel + 4 * (y[i >> 6] - 1)) }, y };
    return { samples, model, optimizer: new Adam({ lr: 0.1 }), loss: crossEntropy(), isFrozen: /^(?!head)/ };
  },

  'U-Net': () => ({
    samples: {
      x: images,
      y: { data: Int32Array.from(images.data, (pixel) => Math.round(pixel + 1)), shape: [12, 8, 8] },
    },
    model: unet(),
    optimizer: new Adam({ lr: 0.02 }),
    loss: (logits, labels) => dice()(logits, labels).add(crossEntropy()(logits, labels)),
  }),

  'GAN with a gradient penalty'(tf) {
    const model = { generator: generator(), critic: critic() };
    const fake = () => model.generator.apply(tf.randomNormal([4, 4]), { training: true });
    const score = (x) => model.critic.apply(x, { training: true });
    function criticLoss({ x: real }) {
      const made = fake();
      const mixed = tf.add(real, tf.mul(tf.sub(made, real), tf.randomUniform([4, 1, 1, 1])));
      const slopes = tf.grad((x) => score(x).sum())(mixed);
      const penalty = slopes.square().sum([1, 2, 3]).sqrt().sub(1).square().mean();
      return score(made).mean().sub(score(real).mean()).add(penalty.mul(10));
    }
    const stepFor = (part, objective) =>
      createTrainStep({ model: part, objective, optimizer: new Adam({ lr: 0.01 }), compile });
    const judge = stepFor(model.critic, criticLoss);
    const forge = stepFor(model.generator, () => score(fake()).mean().neg());
    const step = (engine, batch) => ({ loss: judge(engine, batch).loss, forgerLoss: forge(engine, batch).loss });
    // The critic's last bias cancels out of its loss.
    return { samples: { x: images }, model, step, state: { judge, forge }, isFrozen: /^critic\/dense_1\/bias$/ };
  },
};

async function train(name, dir, diesAt = Infinity) {
  const { tf } = await useRuntime({ device: 'cpu', seed: 3, threads: 1 });
  const { samples, isFrozen, ...options } = recipes[name](tf);
  const checkpoint = { dir, everyIterations: 5, resume: true };
  const trainer = new Trainer({ ...options, compile, checkpoint, progress: false });
  const losses = [];
  trainer.on(Events.ITERATION_COMPLETED, ({ state }) => {
    if (state.iteration === diesAt) throw new Error('died');
    losses.push(state.output.loss);
  });
  const first = weightState(options.model).stateDict();
  await trainer.fit(new DataLoader(inMemory(samples), { batchSize: 4, shuffle: true }), { maxEpochs: 4 });
  expect([trainer.isCompiled, trainer.fallbackReason]).toEqual([true, undefined]);
  return { losses, isFrozen, first, last: weightState(options.model).stateDict() };
}

test.each(Object.keys(recipes))('the %s learns compiled, and resumes exactly inside an epoch', async (name) => {
  const { losses, isFrozen, first, last } = await train(name, scratchDir());
  const sum = (values) => values.reduce((a, b) => a + b);
  expect(sum(losses.slice(-3))).toBeLessThan(0.9 * sum(losses.slice(0, 3)));
  const names = Object.keys(first);
  const unchanged = names.filter((weight) => `${first[weight].data}` === `${last[weight].data}`);
  expect(unchanged).toEqual(names.filter((weight) => isFrozen?.test(weight)));

  const dir = scratchDir();
  await expect(train(name, dir, 7)).rejects.toThrow('died');
  const resumed = await train(name, dir);
  expect(resumed.losses).toEqual(losses.slice(5));
  expect(resumed.last).toEqual(last);
});
