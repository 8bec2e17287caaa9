import * as tf from '@tensorflow/tfjs';
import { beforeAll, describe, expect, test } from 'vitest';
import {
  GroupNormalization,
  MultiHeadAttention,
  Normalization,
  PositionEmbedding,
  RmsNormalization,
  StopGradient,
  stopGradient,
  useRuntime,
} from '../../src/index.ts';
import { expectClose } from '../support.ts';
import { DEVICES, recordedCases, reloaded, tensorOf } from './reference.ts';

const symbol = (...shape) => tf.input({ shape });

function modelOf({ layer, options, inputs, weights }) {
  const [Layer] = tf.serialization.SerializationMap.getMap().classNameMap[layer];
  const symbols = inputs.map(({ shape }) => symbol(...shape.slice(1)));
  const built = new Layer({ name: 'layer', ...structuredClone(options) }) as tf.layers.Layer;
  const model = tf.model({ inputs: symbols, outputs: built.apply(symbols) as tf.SymbolicTensor });
  for (const weight of model.trainableWeights) weight.write(tensorOf(weights[weight.originalName.split('/')[1]]));
  return model;
}

describe.each(DEVICES)('on %s', (device) => {
  beforeAll(() => useRuntime({ device }));

  test.each(recordedCases('layers'))(
    '$layer, saved and loaded, matches PyTorch to second order: $name',
    async (recorded) => {
      const { expected } = recorded;
      const model = await reloaded(modelOf(recorded));
      const [x, ...rest] = recorded.inputs.map(tensorOf);
      const names = ['input', ...model.trainableWeights.map((weight) => weight.originalName.split('/')[1])];
      const leaves = [x, ...model.trainableWeights.map((weight) => weight.read())];
      const output = () => model.apply([x, ...rest], { training: true }) as tf.Tensor;
      const score = () =>
        output()
          .mul(tensorOf({ shape: expected.shape, seed: 99 }))
          .sum();
      const penalty = () => tf.grad(score)(x).square().sum().add(score());

      expect(model.outputs[0].shape.slice(1)).toEqual(expected.shape.slice(1));
      expect(names.toSorted()).toEqual(Object.keys(expected.gradients).sort());
      expectClose(output().dataSync(), expected.output);
      const tensors = tf.memory().numTensors;
      for (const [objective, gradients] of [
        [score, expected.gradients],
        [penalty, expected.penaltyGradients],
      ]) {
        tf.grads(objective)(leaves).forEach((gradient, index) => {
          expectClose(gradient.dataSync(), gradients[names[index]], 2e-4);
          gradient.dispose();
        });
      }
      expect(tf.memory().numTensors).toBe(tensors);
    },
  );

  test('batch norm moves its averages towards the mean and the biased variance, and predicts with them', () => {
    const layer = tf.layers.batchNormalization({
      momentum: 0.75,
      epsilon: 0.25,
      weights: [[2], [1], [0], [1]].map((w) => tf.tensor(w)),
    });
    layer.apply(tf.tensor([0, 0, 8, 8], [1, 2, 2, 1, 1]), { training: true });
    expectClose(
      layer.getWeights().map((weight) => weight.dataSync()[0]),
      [2, 1, 1, 4.75],
    );
    expectClose((layer.apply(tf.fill([1, 1, 1, 1, 1], 6)) as tf.Tensor).dataSync(), [2 * Math.sqrt(5) + 1]);
  });

  test('layer norm takes a few ops whatever the size', async () => {
    const layer = tf.layers.layerNormalization();
    const x = tf.ones([32, 128, 8]);
    const { kernels } = await tf.profile(() => tf.grad((input) => (layer.apply(input) as tf.Tensor).sum())(x));
    expect(kernels.length).toBeLessThan(100);
  });

  test('attention drops weights in training only, afresh each time', () => {
    const layer = new MultiHeadAttention({ numHeads: 2, dropout: 0.5 });
    const run = (training) =>
      (layer.apply(tensorOf({ shape: [1, 6, 4], seed: 1 }), { training }) as tf.Tensor).arraySync();
    expect(run(false)).toEqual(run(false));
    expect(run(true)).not.toEqual(run(true));
  });

  test('a query that has only padding to see stays finite, and does not see the future', () => {
    const layer = new MultiHeadAttention({ numHeads: 1, causal: true });
    const first = (later) =>
      (
        layer.apply([
          tf.tensor([
            [
              [1, 2],
              [later, 4],
            ],
          ]),
          tf.tensor([[false, true]]),
        ]) as tf.Tensor
      )
        .dataSync()
        .slice(0, 2);
    expectClose(first(3), first(30));
  });

  test('tokens serve as the padding mask, as does the mask of maskZero', () => {
    const tokens = symbol(null);
    const embedded = tf.layers
      .embedding({ inputDim: 5, outputDim: 4, maskZero: true })
      .apply(tokens) as tf.SymbolicTensor;
    const run = (inputs) => {
      const model = tf.model({
        inputs: tokens,
        outputs: new MultiHeadAttention({ numHeads: 2 }).apply(inputs) as tf.SymbolicTensor,
      });
      return (values) => (model.predict(tf.tensor([values])) as tf.Tensor).dataSync().slice(0, 8);
    };
    const masked = run([embedded, tokens]);
    expectClose(masked([1, 2, 0, 0]), masked([1, 2]));
    const implicit = run(embedded);
    expectClose(implicit([1, 2, 0, 0]), implicit([1, 2]));
  });

  test('recurrent dropout spares the state that a GRU carries on', () => {
    const biasInitializer = tf.initializers.constant({ value: 50 });
    const options = { units: 8, recurrentDropout: 0.5, biasInitializer };
    for (const layer of [tf.layers.gru(options), tf.layers.rnn({ cell: [tf.layers.gruCell(options)] })]) {
      const y = layer.apply(tf.ones([1, 3, 1]), { training: true, initialState: [tf.fill([1, 8], 0.25)] });
      expectClose(y.dataSync(), Array(8).fill(0.25));
    }
  });

  test('maxPool3d gives the gradient of a tie, or a near one, to one element', () => {
    for (const values of [Array(8).fill(0.5), [1, 1.000005, 0, 0, 0, 0, 0, 0]]) {
      const slopes = tf.grad((x) => tf.maxPool3d(x, 2, 2, 'valid').sum())(tf.tensor(values, [1, 2, 2, 2, 1]));
      expect([...slopes.dataSync()].toSorted()).toEqual([0, 0, 0, 0, 0, 0, 0, 1]);
    }
  });

  test('a configuration whose layers wait for each other is refused', async () => {
    const input = symbol(2);
    const json = tf.model({ inputs: input, outputs: tf.layers.reLU().apply(input) }).toJSON(null, false);
    json.config.layers[1].inbound_nodes[0][0][0] = json.config.layers[1].name;
    await expect(tf.models.modelFromJSON(json)).rejects.toThrow(/has an input that no layer gives/);
  });

  test('stopGradient makes a constant, also as a layer of a loaded model', async () => {
    expect(
      tf
        .grad((x) => stopGradient(x).mul(x))(tf.scalar(3))
        .arraySync(),
    ).toBe(3);
    const layers = [tf.layers.dense({ inputShape: [2], units: 2 }), new StopGradient(), tf.layers.dense({ units: 1 })];
    const model = await reloaded(tf.sequential({ layers }));
    const { grads } = tf.variableGrads(() => (model.apply(tf.ones([1, 2])) as tf.Tensor).sum());
    expect(Object.keys(grads)).toEqual(model.layers[2].weights.map((weight) => weight.name));
  });
});

test.each([
  [() => new MultiHeadAttention({ numHeads: 0 }), /numHeads must be a whole number/],
  [() => new MultiHeadAttention({ numHeads: 1, dropout: 1 }), /below 1/],
  [() => new MultiHeadAttention({ numHeads: 3 }).apply(symbol(5, 4)), /must divide/],
  [() => new MultiHeadAttention({ numHeads: 2 }).apply([symbol(5, 4), symbol(6)]), /a mask \[batch, keys\]/],
  [() => new MultiHeadAttention({ numHeads: 2, causal: true }).apply([symbol(5, 4), symbol(5, 4)]), /takes no memory/],
  [() => new GroupNormalization({ groups: 3 }).apply(symbol(2, 4)), /must divide/],
  [() => new RmsNormalization().apply(symbol(null)), /known size/],
  [() => new PositionEmbedding({ maxLength: 4 }).apply(symbol(5, 2)), /raise maxLength/],
  [
    () => tf.layers.conv2d({ filters: 2, kernelSize: 1, groups: 3 } as never),
    /groups must be a whole number that divides filters/,
  ],
  [() => tf.layers.conv2dTranspose({ filters: 2, kernelSize: 2, outputPadding: 1 } as never), /outputPadding/],
  [() => tf.layers.conv1d({ filters: 2, kernelSize: 1, groups: 2 }).apply(symbol(3, 3)), /divide the input's channels/],
  [() => tf.layers.batchNormalization({ axis: [1, 2] }), /takes one axis/],
  [() => tf.layers.resizing({ height: 0, width: 2 }), /whole numbers above 0/],
  [() => tf.layers.add({ mergeMasks: 'some' }), /one of all, any/],
  [
    () => tf.layers.gru({ units: 1 }).apply(symbol(2, 2), { mask: symbol(2) }),
    /symbolic tensor as its argument "mask"/,
  ],
  [() => new MultiHeadAttention({ numHeads: 2, valueDim: 2 }), /needs keyDim/],
  [() => new Normalization({ mean: 1 }), /both mean and variance/],
  [() => new Normalization({ mean: [1, 2], variance: 1 }).apply(symbol(3)), /2 statistics for axes of sizes \[3\]/],
  [() => new Normalization().adapt(tf.ones([1, 1])), /Put it in a model/],
])('a layer that cannot work is refused before training (%#)', (make, message) => {
  expect(make).toThrow(message);
});

test('Normalization adapts to data, and is saved with its statistics', async () => {
  const layer = new Normalization({ inputShape: [2] });
  const model = tf.sequential({ layers: [layer] });
  layer.adapt(
    tf.tensor([
      [1, 10],
      [3, 30],
    ]),
  );
  expectClose((await reloaded(model)).predict(tf.tensor([[4, 0]])).arraySync(), [2, -2]);
});

test('a misspelt option of a layer is refused', () => {
  expect(() => new MultiHeadAttention({ numHeads: 1, isCausal: true })).toThrow(/no option "isCausal".*causal/);
});
