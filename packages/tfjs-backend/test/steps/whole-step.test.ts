import { expect, test } from 'vitest';
import { AdamW, createTrainStep, crossEntropy, Ema, freeze, unfreeze, useRuntime } from '../../src/index.ts';
import { at, expectClose, labels, wave, weightsOf } from '../support.ts';

const { tf } = await useRuntime({ device: 'cpu' });

async function train(compile, change, accumulate) {
  await useRuntime({ device: 'cpu' });
  const [first, dropout] = [
    tf.layers.dense({ units: 4, inputShape: [3], activation: 'tanh' }),
    tf.layers.dropout({ rate: 0.2 }),
  ];
  const model = tf.sequential({ layers: [first, dropout, tf.layers.dense({ units: 2 })] });
  const parts = { model, optimizer: new AdamW({ lr: 0.1 }), loss: crossEntropy(), ema: new Ema(model, { decay: 0.5 }) };
  const step = createTrainStep({ ...parts, clipNorm: 5, compile, accumulate });
  const run = (from, more) =>
    [0, 1, 2].flatMap((i) =>
      Object.values(step(at(from + i), { x: wave([5, 3], i), y: labels(5, 2), ...more })).map(Number),
    );
  const seen = run(0);
  const undo = change({ ...parts, first, dropout });
  seen.push(...run(3), ...run(6, { sampleWeight: Float32Array.of(1, 2, 0, 1, 1) }));
  if (typeof undo === 'function') undo();
  return [...seen, ...run(9), ...weightsOf(model), ...weightsOf(parts.ema.variables)];
}

test('a repeated step refuses bad labels and shapes, and does not count them as updates', async () => {
  async function run(withBadBatches) {
    await useRuntime({ device: 'cpu' });
    const model = tf.sequential({ layers: [tf.layers.dense({ units: 2, inputShape: [3] })] });
    const step = createTrainStep({
      model,
      optimizer: new AdamW({ lr: 0.1 }),
      loss: crossEntropy(),
      withPredictions: true,
    });
    const [x, y] = [wave([5, 3]), labels(5, 2)];
    const outputs = [0, 1, 2].map((iteration) => step(at(iteration), { x, y }));
    if (withBadBatches) {
      expect(() => step(at(3), { x, y: labels(5, 4) })).toThrow('not a whole number from 0 to 1');
      expect(() => step(at(3), { x: { ...x, data: x.data.subarray(1) }, y })).toThrow('cannot hold 14 values');
    }
    return [...outputs, step(at(3), { x, y }), step.optimizer.stateDict()];
  }
  const whole = await run(false);
  expect(await run(true)).toEqual(whole);
  expect(whole[3]).toMatchObject({ weight: 5, updated: true, targets: labels(5, 2), predictions: { shape: [5, 2] } });
  expect(whole[1].predictions).not.toEqual(whole[2].predictions);
});

const changes = {
  'a rate of dropout': ({ dropout }) => (dropout.rate = 0.6),
  'a frozen layer': ({ first }) => (freeze(first), () => unfreeze(first)),
  'a frozen variable': ({ first }) => (first.kernel.read().trainable = false),
  'the rate and the decay': ({ optimizer }) => Object.assign(optimizer.paramGroups[0], { lr: 0.3, weightDecay: 0.5 }),
  'freed moments': ({ optimizer }) => optimizer.dispose(),
  "the average's decay": ({ ema }) => (ema.decay = 0.9),
  "the loss's weight": ({ loss }) => void (loss.weight = () => tf.scalar(7)),
  'a constraint': ({ first }) => (first.kernel.constraint = tf.constraints.nonNeg()),
  'a gradient'() {
    const stock = tf.getGradient('Tanh');
    let calls = 0;
    tf.registerGradient({ kernelName: 'Tanh', gradFunc: (dy) => ({ x: () => dy.mul(++calls % 2 ? -1 : 2) }) });
    return () => tf.registerGradient(stock);
  },
};

test.each(Object.keys(changes))('a step of stock parts, which is skipped as a whole, follows %s', async (name) => {
  for (const accumulate of [1, 2]) {
    expectClose(
      await train({ strict: true }, changes[name], accumulate),
      await train(false, changes[name], accumulate),
      1e-4,
    );
  }
});
