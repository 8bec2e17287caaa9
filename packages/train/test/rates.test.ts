import { expect, test } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { Adam, AdamW, CsvLogger, findLearningRate, LrScheduler, ReduceLROnPlateau, RMSprop } from '../src/index.ts';
import { meanSquaredError, SGD, stepLR, TensorBoardLogger, Trainer, useRuntime } from '../src/index.ts';

const { tf } = await useRuntime({ device: 'js' });

test.each([Adam, AdamW, RMSprop])('%o takes epsilon, and suggests it for eps', (Kind) => {
  const trained = (options) => {
    const weight = tf.variable(tf.scalar(1));
    new Kind({ lr: 0.1, ...options }).minimize(() => weight.square(), { weight });
    return weight.arraySync();
  };
  expect(trained({ epsilon: 2 })).not.toBe(trained({}));
  expect(() => new Kind({ eps: 1 })).toThrow('no option "eps". Did you mean "epsilon"?');
});

test('a plateau skips reductions within epsilon', () => {
  const optimizer = { lr: 1 };
  const plateau = new ReduceLROnPlateau(optimizer, { patience: 0, factor: 0.5, epsilon: 0.3 });
  for (let i = 0; i < 5; i++) plateau.step(1);
  expect(optimizer).toEqual({ lr: 0.5 });
  expect(() => new ReduceLROnPlateau(optimizer, { eps: 1 })).toThrow('Did you mean "epsilon"?');
});

test.each([CsvLogger, TensorBoardLogger])('%o suggests dir for saveDir', (Kind) => {
  expect(() => new Kind({ saveDir: scratchDir() })).toThrow('no option "saveDir". Did you mean "dir"?');
});

test("an optimizer's rate moves its groups', and assigning learningRate is refused", () => {
  const optimizer = new SGD({ lr: 1, groups: [{ match: /bias/, lr: 0.5 }] });
  optimizer.lr = 4;
  expect(optimizer.paramGroups[1]).toEqual({ lr: 2, weightDecay: 0 });
  expect(() => (optimizer.learningRate = 8)).toThrow('Did you mean "lr"?');
  expect(() => (optimizer.paramGroups[1].learningRate = 8)).toThrow(TypeError);
});

test("schedulers and the finder move the field that an optimizer has, and leave a user's own lr alone", async () => {
  for (const [optimizer, field] of [
    [{ lr: 1 }, 'lr'],
    [{ learningRate: 1 }, 'learningRate'],
    [{ learningRate: 1, lr: 7 }, 'learningRate'],
  ]) {
    const expected = { ...optimizer, [field]: 0.5 };
    new LrScheduler(optimizer, stepLR({ stepSize: 1, gamma: 0.5 })).step();
    const step = () => 1 / optimizer[field];
    const { losses } = await findLearningRate({ step, data: [0], optimizer, restore: {}, startRate: 1, steps: 2 });
    expect([optimizer, losses]).toEqual([expected, [1, 0.1]]);
  }
});

test("a part of a Trainer's state that has an lr is an optimizer only if it has a schedule", async () => {
  const [notes, own] = [0, 1].map(() => ({ lr: 1, stateDict: () => ({}), loadStateDict() {} }));
  const model = tf.sequential({ layers: [tf.layers.dense({ units: 1, inputShape: [1] })] });
  const logger = new CsvLogger({ dir: scratchDir() });
  const names = new Set();
  logger.logMetrics = (metrics) => Object.keys(metrics).forEach((name) => names.add(name));
  const schedule = { own: stepLR({ stepSize: 1, gamma: 0.5 }) };
  const options = { model, optimizer: new SGD(), loss: meanSquaredError(), loggers: [logger], progress: false };
  const trainer = new Trainer({ ...options, state: { notes, own }, schedule });
  await trainer.fit([{ x: tf.ones([1, 1]), y: tf.ones([1, 1]) }], { maxEpochs: 1 });
  expect([own.lr, names.has('lr/own'), names.has('lr/notes')]).toEqual([0.5, true, false]);
});
