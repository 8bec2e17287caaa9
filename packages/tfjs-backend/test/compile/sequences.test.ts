import { describe, expect, test } from 'vitest';
import { Adam, compile, createTrainStep, meanSquaredError, useRuntime, weightState } from '../../src/index.ts';
import { at, expectClose, wave, weightsOf } from '../support.ts';

const { tf } = await useRuntime({ device: 'cpu' });
const strict = { strict: true };
const tensor = (shape, phase = 0) => tf.tensor(wave(shape, phase).data, shape);
const batchOf = (length, phase) => [wave([4, length, 3], phase), wave([4, 5], phase)];

describe.each([
  ['lstm', {}],
  ['gru', {}],
  ['gru', { resetAfter: true }],
  ['simpleRNN', {}],
])('%s %j as one node', (kind, own) => {
  test.each([
    { useBias: false },
    { returnSequences: true, goBackwards: true, masked: true },
    { returnSequences: true, returnState: true, withState: true, masked: true },
  ])('agrees with the stock loop over its cell, with %j', ({ withState, masked, ...options }) => {
    const results = [true, false].map((isStock) => {
      const layer = tf.layers[kind]({ units: 3, ...own, ...options });
      layer.apply(tf.zeros([2, 5, 4]));
      layer.setWeights(layer.getWeights().map(({ shape }, i) => tensor(shape, i)));
      // A cell with a `call` of its own is run step by step.
      if (isStock) layer.cell.call = layer.cell.call.bind(layer.cell);
      const states = withState ? [layer.cell.stateSize].flat().map((_, i) => tensor([2, 3], i)) : [];
      const inputs = [tensor([2, 5, 4]), ...states].map((input) => tf.variable(input));
      const mask = masked && { mask: tf.tensor([1, 1, 0, 1, 0, 1, 1, 1, 0, 0], [2, 5], 'bool') };
      const apply = () =>
        [layer.apply(inputs[0], { ...mask, ...(withState && { initialState: inputs.slice(1) }) })].flat();
      const loss = () => tf.addN(apply().map((y, i) => y.mul(tensor(y.shape, i)).sum()));
      const variables = [...inputs, ...layer.weights.map((weight) => weight.read())];
      const run = () => [...apply(), ...Object.values(tf.variableGrads(loss, variables).grads)];
      return (isStock ? run : compile(run, strict))().map((output) => output.arraySync());
    });
    expectClose(results[1], results[0]);
  });
});

function stepOf(layer, mode = strict) {
  const model = tf.sequential({ layers: [layer] });
  return [
    createTrainStep({ model, optimizer: new Adam({ lr: 0.01 }), loss: meanSquaredError(), compile: mode }),
    model,
  ];
}

test('the graph of a recurrent layer is no larger at length 1,000 than at 10', () => {
  const layer = tf.layers.gru({ units: 5 });
  layer.apply(tf.zeros([1, 1, 3]));
  const step = compile(
    tf.grad((x) => layer.apply(x).sum()),
    strict,
  );
  const lines = [10, 1000].map((length) => (step(tensor([2, length, 3])), step.graphText.split('\n').length));
  expect(lines[1]).toBe(lines[0]);
});

test('two hundred lengths stay compiled, and a second round over them takes no more memory', () => {
  const [step] = stepOf(tf.layers.lstm({ units: 5, inputShape: [null, 3] }));
  const memory = [0, 1, 2].map((round) => {
    for (let length = 1; length <= (round ? 200 : 5); length++) step(at(200 * round + length), batchOf(length, round));
    globalThis.gc();
    return process.memoryUsage().rss / 2 ** 20;
  });
  expect(step.isCompiled).toBe(true);
  expect(memory[1] - memory[0]).toBeLessThan(250);
  expect(memory[2] - memory[1]).toBeLessThan(20);
  step.dispose();
});

test('a stateful layer compiles, leaks nothing, and resumes from its states', async () => {
  const start = async (mode) => {
    await useRuntime({ device: 'cpu' });
    return stepOf(tf.layers.lstm({ units: 5, batchInputShape: [4, 2, 3], stateful: true }), mode);
  };
  const run = (step, ...iterations) => iterations.map((i) => step(at(i), batchOf(2, i)).loss);
  const [step, model] = await start();
  const early = run(step, 1, 2, 3);
  const [saved, tensors] = [
    structuredClone([weightState(model).stateDict(), step.stateDict()]),
    tf.memory().numTensors,
  ];
  const late = run(step, 4, 5, 6);
  expect(tf.memory().numTensors).toBe(tensors);

  const [resumed, other] = await start();
  weightState(other).loadStateDict(saved[0]);
  resumed.loadStateDict(saved[1]);
  expect([run(resumed, 4, 5, 6), weightsOf(other)]).toEqual([late, weightsOf(model)]);
  expectClose(run((await start(false))[0], 1, 2, 3, 4, 5, 6), [...early, ...late]);
});
