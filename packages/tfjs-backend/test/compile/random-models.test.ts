import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { compile, createTrainStep, meanSquaredError, SGD, useRuntime, withRandomStep } from '../../src/index.ts';
import { at, expectClose, wave, weightsOf } from '../support.ts';

const { tf } = await useRuntime({ device: 'cpu' });
const settings = (runs) => ({
  seed: 4,
  numRuns: runs * Number(process.env.PROPERTY_RUNS_FACTOR ?? 1),
  endOnFailure: true,
});
const pick = (table) => fc.constantFrom(...Object.keys(table));
const activation = fc.constantFrom('linear', 'relu', 'tanh', 'sigmoid', 'elu', 'selu', 'softplus', 'swish', 'gelu');

// Each takes and gives [batch, time, channels].
const layers = {
  dense: (units, activation) => [tf.layers.dense({ units, activation })],
  conv1d: (filters, activation) => [tf.layers.conv1d({ filters, activation, kernelSize: 2, padding: 'same' })],
  conv2d: (filters, activation) => [
    tf.layers.dense({ units: 2 }),
    tf.layers.reshape({ targetShape: [2, 2, 2] }),
    tf.layers.conv2d({ filters, activation, kernelSize: 2, padding: 'same' }),
    tf.layers.upSampling2d({}),
    tf.layers[filters % 2 ? 'maxPooling2d' : 'averagePooling2d']({ poolSize: 2 }),
    tf.layers.reshape({ targetShape: [4, filters] }),
  ],
  lstm: (units) => [tf.layers.lstm({ units, returnSequences: true, goBackwards: units % 2 === 0 })],
  sigmoidLstm: (units) => [tf.layers.lstm({ units, returnSequences: true, recurrentActivation: 'sigmoid' })],
  gru: (units) => [tf.layers.gru({ units, returnSequences: true, dropout: 0.2, recurrentDropout: 0.2 })],
  batchNorm: () => [tf.layers.batchNormalization({ momentum: 0.8 })],
  layerNorm: () => [tf.layers.layerNormalization({})],
  dropout: () => [tf.layers.dropout({ rate: 0.25 })],
  prelu: () => [tf.layers.prelu({})],
  constrained: (units) => [tf.layers.dense({ units, kernelConstraint: 'nonNeg', kernelRegularizer: 'l1l2' })],
};

test('random models train alike, compiled and eager', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(pick(layers), fc.integer({ min: 3, max: 6 }), activation), { minLength: 1, maxLength: 3 }),
      fc.record({ accumulate: fc.constantFrom(1, 2), clipNorm: fc.constantFrom(undefined, 0.5) }),
      async (plan, options) => {
        const results = [];
        for (const mode of [false, { strict: true }]) {
          await useRuntime({ device: 'cpu' });
          const model = tf.sequential({
            layers: [
              tf.layers.dense({ units: 3, inputShape: [4, 3] }),
              ...plan.flatMap(([kind, size, activation]) => layers[kind](size, activation)),
              tf.layers.flatten(),
              tf.layers.dense({ units: 2 }),
            ],
          });
          const optimizer = new SGD({ lr: 0.02, momentum: 0.5, weightDecay: 0.01 });
          const step = createTrainStep({ model, optimizer, loss: meanSquaredError(), compile: mode, ...options });
          const losses = Array.from({ length: 8 }, (_, i) => step(at(i), [wave([5, 4, 3], i), wave([5, 2], -i)]).loss);
          results.push([...losses, ...weightsOf(model)]);
          step.dispose();
        }
        expectClose(results[1], results[0], 2e-5);
      },
    ),
    settings(12),
  ));

// Each takes two [4, 4] tensors and gives one.
const ops = {
  add: (a, b) => a.add(b),
  broadcast: (a, b) => a.mul(b.mean(0)).sub(b.max(1, true)),
  divide: (a, b) => a.div(b.square().add(1)),
  matMul: (a, b) => a.matMul(b, true, false).tanh(),
  einsum: (a, b) => tf.einsum('ij,kj->ik', a, b).sigmoid(),
  softmax: (a, b) => tf.softmax(a).add(tf.logSoftmax(b)),
  where: (a, b) => tf.where(a.greater(0.1), a, b),
  maximum: (a, b) => tf.maximum(a, b.neg()),
  slices: (a, b) => tf.concat([a.slice([0, 0], [4, 1]), b.slice([0, 1], [4, 3])], 1),
  stack: (a, b) => tf.stack(tf.unstack(a).reverse()).add(tf.split(b, 2)[1].tile([2, 1])),
  pad: (a) =>
    a.slice([1, 1], [2, 3]).pad([
      [1, 1],
      [0, 1],
    ]),
  gather: (a) => a.gather([3, 3, 0, 1]).transpose().reverse(1),
  oneHot: (a, b) => a.mul(tf.oneHot(b.argMax(1), 4).cast('float32')),
  cumsum: (a) => a.cumsum(1).clipByValue(-1, 1),
  moments: (a) => a.sub(tf.moments(a, 1, true).mean).mul(tf.moments(a).variance.add(1).rsqrt()),
  smooth: (a, b) => a.sin().mul(b.erf()).add(a.abs().add(1).log()).add(b.softplus().pow(0.5)),
  rectifiers: (a, b) => a.relu().add(b.leakyRelu(0.1)).add(a.elu()).sub(b.relu6()),
  image: (a) => tf.image.resizeBilinear(tf.avgPool(a.reshape([1, 4, 4, 1]), 2, 2, 'valid'), [4, 4]).reshape([4, 4]),
  noise: (a) => tf.dropout(a, 0.3).add(tf.randomUniform([4], -1, 1)),
  constants: (a) =>
    a
      .add(tf.eye(4))
      .add(tf.zerosLike(a))
      .mul(tf.fill([4, 4], 0.5)),
};

test('random ops and their gradients are alike, compiled and eager', () =>
  fc.assert(
    fc.property(fc.array(fc.tuple(pick(ops), fc.nat(9)), { minLength: 2, maxLength: 6 }), (plan) => {
      const body = tf.valueAndGrads((a, b) => {
        const values = [b, a.add(b)];
        for (const [op, other] of plan) values.push(ops[op](values.at(-1), values[other % values.length]));
        return values.at(-1).mul(a).mean();
      });
      const step = compile(body, { strict: true });
      for (let i = 0; i < 7; i++) {
        const args = [i, -i - 1].map((phase) => tf.tensor(wave([16], phase).data, [4, 4]));
        const [compiled, eager] = [step, body].map((run) => withRandomStep(i, () => run(args)));
        const numbers = ({ value, grads }) => [value, ...grads].map((tensor) => tensor.arraySync());
        expectClose(numbers(compiled), numbers(eager), 2e-5);
      }
      expect(step.isCompiled).toBe(true);
      step.dispose();
    }),
    settings(30),
  ));
