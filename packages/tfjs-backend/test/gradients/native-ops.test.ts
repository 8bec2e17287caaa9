import { expect, test as anyTest, vi } from 'vitest';
import { hasTensorFlow } from '../../../../tooling/test-tools/src/index.ts';
import { useRuntime } from '../../src/runtime/use-runtime.ts';

const test = anyTest.skipIf(!hasTensorFlow());
const { tf } = await useRuntime({ device: 'cpu', executor: hasTensorFlow() ? 'tensorflow' : 'cpu' });

/** The TensorFlow ops that a function runs, less those that only relabel a shape. */
function opsOf(run) {
  const { binding } = tf.backend();
  const executeOp = vi.fn(binding.executeOp);
  tf.backend().binding = Object.create(binding, { executeOp: { value: executeOp } });
  tf.tidy(() => void run());
  tf.backend().binding = binding;
  return executeOp.mock.calls.map(([name]) => name).filter((name) => name !== 'Reshape');
}

function trainingOps(layer, shape) {
  const x = tf.ones(shape);
  const dy = tf.ones(layer.apply(x).shape);
  const weights = layer.weights.map((weight) => weight.read());
  return opsOf(() => tf.grads(() => layer.apply(x))(weights, dy)).join(' ');
}

test('a Dense layer runs as flat products, with no gradient for its data', () => {
  const ops = trainingOps(tf.layers.dense({ units: 4, activation: 'relu' }), [2, 5, 3]);
  expect(ops).toBe('MatMul BiasAdd Relu Sign Mul BiasAddGrad MatMul');
});

test('a strided convolution of one pixel leaves its stride to another op, on every kind of processor', () => {
  const ops = trainingOps(tf.layers.conv2d({ filters: 2, kernelSize: 1, strides: 2 }), [1, 4, 4, 3]);
  expect(ops).toMatch(/StridedSlice Conv2D .*StridedSlice Conv2DBackpropFilter$/);
});

test('a Conv2D layer runs with no gradient for its data', () => {
  const ops = trainingOps(
    tf.layers.conv2d({ filters: 2, kernelSize: 3, padding: 'same', activation: 'relu' }),
    [1, 4, 4, 1],
  );
  expect(ops).toBe('Conv2D BiasAdd Relu Sign Mul BiasAddGrad Conv2DBackpropFilter');
});

test.each(['relu6', 'elu', 'selu', 'tanh', 'sigmoid', 'softplus', 'sqrt', 'rsqrt'])(
  'the gradient of %s is one op',
  (name) => {
    const [forward, ...backward] = opsOf(() => tf.grad((x) => tf[name](x))(tf.ones([3])));
    expect(backward).toEqual([`${forward}Grad`]);
  },
);

test('the gradient of tile is one op, however many copies there are', () => {
  expect(opsOf(() => tf.grad((x) => x.tile([32, 128, 2]))(tf.ones([2, 1, 8])))).toEqual(['Tile', 'Sum']);
});

test('the gradient of an embedding is one op', () => {
  const indices = tf.tensor([0, 2, 2, 1], [2, 2], 'int32');
  expect(opsOf(() => tf.grad((table) => table.gather(indices))(tf.ones([3, 4])))).toEqual([
    'GatherV2',
    'UnsortedSegmentSum',
  ]);
});
