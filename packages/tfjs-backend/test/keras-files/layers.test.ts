import { expect, it } from 'vitest';
import { compile, useRuntime } from '../../src/index.ts';
import { buildModel } from '../../src/keras/build-model.ts';

const { tf } = await useRuntime({ device: 'cpu', threads: 1, seed: 0 });

/** A Keras 3 model of one layer or operation. */
function modelOf(shape, class_name, config, module = 'keras.layers') {
  const inbound_nodes = [
    { args: [{ class_name: '__keras_tensor__', config: { keras_history: ['x', 0, 0] } }], kwargs: {} },
  ];
  const layers = [
    {
      module: 'keras.layers',
      class_name: 'InputLayer',
      name: 'x',
      config: { name: 'x', batch_shape: [null, ...shape] },
    },
    { module, class_name, name: 'y', config: { name: 'y', ...config }, inbound_nodes },
  ];
  const model = {
    class_name: 'Functional',
    config: { name: 'net', layers, input_layers: [['x', 0, 0]], output_layers: [['y', 0, 0]] },
  };
  return buildModel({ version: '3.15.1', config: model, weights: [], match: () => new Map() }, {});
}

it("takes Keras's softmax without an axis over all axes", () => {
  const model = modelOf([2, 2], 'Softmax', { axis: null }, 'keras.src.ops.nn');
  expect([...model.predict(tf.zeros([1, 2, 2])).dataSync()]).toEqual([0.25, 0.25, 0.25, 0.25]);
});

it.each([
  ['horizontal', ['1,2,3,4', '2,1,4,3']],
  ['horizontal_and_vertical', ['1,2,3,4', '2,1,4,3', '3,4,1,2', '4,3,2,1']],
])('flips each picture by itself, anew on each call and in training only: %s', (mode, expected) => {
  const [model, x] = [
    modelOf([2, 2, 1], 'RandomFlip', { mode }),
    tf.tensor([1, 2, 3, 4], [1, 2, 2, 1]).tile([64, 1, 1, 1]),
  ];
  const rows = (y) => y.reshape([64, 4]).arraySync().map(String);
  const train = compile((pictures) => model.apply(pictures, { training: true }), { strict: true });
  const [first, second] = [rows(train(x)), rows(train(x))];
  expect([...new Set(first)].sort()).toEqual(expected);
  expect(second).not.toEqual(first);
  expect(rows(model.predict(x))).toEqual(rows(x));
});

it("scales the contrast about each picture's mean, within the factor's range", () => {
  const x = tf.tensor([100, 120], [1, 1, 2, 1]).tile([200, 1, 1, 1]);
  const y = modelOf([1, 2, 1], 'RandomContrast', { factor: [0.2, 0.5] })
    .apply(x, { training: true })
    .reshape([200, 2]);
  expect(y.mean(1).sub(110).abs().max().arraySync()).toBeLessThan(1e-4);
  const gaps = y.gather(1, 1).sub(110);
  expect([gaps.min().arraySync(), gaps.max().arraySync()]).toEqual([expect.closeTo(8, 0), expect.closeTo(15, 0)]);
});
