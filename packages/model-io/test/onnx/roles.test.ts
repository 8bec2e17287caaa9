import { createTrainStep, meanSquaredError, SGD, useRuntime } from '@x/tfjs-backend';
import { expect, test } from 'vitest';
import { importOnnx } from '../../src/index.ts';
import { file, floats, graph, node, port, wave } from './write-onnx.ts';

const { tf } = await useRuntime({ device: 'cpu', threads: 1 });
const fromPyTorch = (nodes, tensors, options?) =>
  importOnnx(file(graph([port('x')], nodes, ['y'], tensors), { producerName: 'pytorch' }), options);
const train = (model) =>
  createTrainStep({ model, loss: meanSquaredError(), optimizer: new SGD({ lr: 0.1 }) })(
    { state: { iteration: 1 } },
    { x: tf.ones([2, 4]), y: tf.zeros([2, 4]) },
  );
const sinusoids = [0, 1].flatMap((place) =>
  [1, 0.01].flatMap((rate) => [Math.sin(place * rate), Math.cos(place * rate)]),
);

test.each([
  ['a gate', 'Mul', floats('block.gate', [], [0.5]), true],
  ['a factor that starts at zero', 'Mul', floats('alpha', [1], [0]), true],
  ['a temperature', 'Div', floats('temperature', [], [0.07]), true],
  ['position embeddings', 'Add', floats('pos_embed', [2, 4]), true],
  ['a slice of them that the exporter took', 'Add', floats('onnx::Add_7', [2, 4]), true],
  ['sines and cosines, whatever their name', 'Add', floats('pos_embed', [2, 4], sinusoids), false],
  ['a mean', 'Sub', floats('mean', [4]), false],
  ['an exponent', 'Pow', floats('pool.p', [1], [3]), undefined],
  ['a table of another name', 'Add', floats('pos_encoding', [2, 4]), undefined],
  ["a matrix that is no layer's", 'MatMul', floats('mel_basis', [4, 4]), undefined],
])('whether %s is trained', async (_, op, tensor, expected) => {
  const guesses = [];
  await fromPyTorch([`y = ${op} x ${tensor.name}`], [tensor], { isWeight: (_, guess) => void guesses.push(guess) });
  expect(guesses).toEqual([expected]);
});

test('an open role refuses training with the line to paste, and lets the model predict or be frozen', async () => {
  const open = (options?) =>
    fromPyTorch(
      ['h = Mul x scale', 'y = MatMul h fc.weight'],
      [floats('scale', [], [2]), floats('fc.weight', [4, 4])],
      options,
    );
  const model = await open();
  expect(model.forward(tf.ones([2, 4])).shape).toEqual([2, 4]);
  expect(() => train(model)).toThrow('{ isWeight: (name, guess) => guess ?? ["scale"].includes(name) }');
  model.freeze('scale');
  train(model);
  expect(model.variables.scale.arraySync()).toBe(2);

  const decided = await open({ isWeight: (name, guess) => guess ?? ['scale'].includes(name) });
  train(decided);
  expect(decided.variables.scale.arraySync()).not.toBe(2);
});

test.each([
  ['one module, called twice', ['block', 'block_1'], ['block.weight']],
  ['the same, kept apart', ['block', 'block_1'], ['block.weight', 'block_1.weight'], { tieLayers: false }],
  ['clones in a list', ['layers.0', 'layers.1'], ['layers.0.weight', 'layers.1.weight']],
])('equal matrices of %s', async (_, [first, second], names, options?) => {
  const nodes = [
    'onnx::MatMul_2 = Identity onnx::MatMul_1',
    node('h = MatMul x onnx::MatMul_1', {}, { name: `/${first}/MatMul` }),
    node('y = MatMul h onnx::MatMul_2', {}, { name: `/${second}/MatMul` }),
  ];
  const model = await fromPyTorch(nodes, [floats('onnx::MatMul_1', [4, 4], wave(16))], options);
  expect(Object.keys(model.variables)).toEqual(names);
  train(model);
  const [a, b = a] = Object.values(model.variables);
  expect(model.forward(tf.eye(4)).sub(a.matMul(b)).abs().max().arraySync()).toBeLessThan(1e-6);
});
