import { beforeAll, describe, expect, test, vi } from 'vitest';
import { compile, maskOf, useRuntime } from '../../src/index.ts';
import { DEVICES } from '../layers/reference.ts';
import { build, inputsOf, lossOf, make, recorded, setWeights, wave } from './cases.ts';

const { tf } = await useRuntime({ device: 'cpu', threads: 1 });
vi.spyOn(console, 'warn').mockImplementation(() => {});

const within = (value, tolerance) => expect.toSatisfy((got) => Math.abs(got - value) <= tolerance, `near ${value}`);

function expectDigests(what, tensors, expected) {
  const digests = tensors.map((tensor) => {
    const values = [...tensor.dataSync()];
    const dot = (others) => values.reduce((sum, value, i) => sum + value * others[i], 0);
    return [tensor.shape, Math.sqrt(dot(values)), dot(wave(values.length, 1)), dot(wave(values.length, 2))];
  });
  const near = expected.map(([shape, ...numbers]) => [
    shape,
    ...numbers.map((value) => within(value, 5e-5 * numbers[0] + 1e-5)),
  ]);
  expect(digests, `${what}: expected ${JSON.stringify(expected)}`).toEqual(near);
}

function expectStatistics(y, expected) {
  const spread = (values) => Math.sqrt(tf.moments(values).variance.arraySync());
  const along = y.shape.slice(1).map((_, axis) => spread(y.mean(axis + 1)));
  const got = [y.mean().arraySync(), spread(y), y.equal(0).cast('float32').mean().arraySync(), ...along];
  expect(got, `expected ${expected}`).toEqual(
    expected.map((value, i) => within(value, i === 2 ? 0.04 : 0.1 * expected[1])),
  );
}

/** One call in inference and one in training, with the gradients of the inputs and the weights. */
function twoCalls({ inputs: described, random }, model, weights) {
  const isFloat = (_, index) => !('classes' in described[index]);
  return (inputs) => {
    const inference = [model.apply(inputs, { training: false })].flat();
    const masks = inference.map((y) => maskOf(y)?.cast('int32') ?? null);
    if (random) return { inference, masks, training: [model.apply(inputs, { training: true })].flat() };
    const sources = [
      ...inputs.filter(isFloat),
      ...weights.filter(({ trainable }) => trainable).map((weight) => weight.read()),
    ];
    let training;
    const objective = () => {
      training = [model.apply(inputs, { training: true })].flat().map(tf.keep);
      return tf.addN([lossOf(training), ...model.calculateLosses()]);
    };
    const { value, grads } =
      sources.length > 0 ? tf.engine().gradients(objective, sources) : { value: objective(), grads: [] };
    const copies = training.map((y) => y.clone());
    tf.dispose(training);
    return { inference, masks, training: copies, loss: value, gradients: grads };
  };
}

function replay(description, isCompiled) {
  const { model, weights } = build(description);
  const { expected } = description;
  if (expected.initial)
    expectDigests(
      'initial weights',
      weights.map((weight) => weight.read()),
      expected.initial,
    );
  expect(model.outputs.map(({ shape }) => shape.slice(1))).toEqual(expected.inference.map(([shape]) => shape.slice(1)));
  const step = twoCalls(description, model, weights);
  const run = isCompiled ? compile(step, { strict: true }) : step;
  const before = tf.memory().numTensors;
  // The second call of a compiled step skips the layers.
  for (let call = 0; call <= Number(isCompiled); call++) {
    setWeights(weights);
    model.resetStates();
    tf.tidy(() => {
      const got = run(inputsOf(description));
      expectDigests('inference', got.inference, expected.inference);
      expect(got.masks.map((mask) => mask?.arraySync() ?? null)).toEqual(expected.masks);
      if (description.random) return expectStatistics(got.training[0], expected.statistics);
      expectDigests('training', got.training, expected.training);
      expect(got.loss.arraySync(), `loss: expected ${expected.loss}`).toEqual(
        within(expected.loss, 1e-4 * (1 + Math.abs(expected.loss))),
      );
      expectDigests('gradients', got.gradients, expected.gradients);
      expectDigests(
        'weights',
        weights.map((weight) => weight.constraint?.apply(weight.read()) ?? weight.read()),
        expected.weights,
      );
    });
  }
  run.dispose?.();
  expect(tf.memory().numTensors - before, 'tensors left behind').toBe(0);
}

describe.each([...DEVICES.map((device) => [device, false]), ['cpu', true]])(
  'on %s, compiled: %s',
  (device, isCompiled) => {
    beforeAll(() => useRuntime({ device, threads: 1 }));
    // The layers' code is the same on each backend, so a sample serves for the slow one.
    const cases = recorded.cases.filter(({ random }, index) => device !== 'js' || (!random && index % 6 === 0));
    test.for(cases.map((each) => [each.name, each]))('%s', ([, description]) => replay(description, isCompiled));
  },
);

test.for(recorded.initializers.map((each) => [JSON.stringify(each.initializer), each]))(
  "%s has Keras's distribution",
  ([, { initializer, shape, expected }]) => {
    tf.tidy(() => {
      const values = make(initializer).apply(shape, 'float32');
      const { mean, variance } = tf.moments(values);
      const got = [mean, variance.sqrt(), values.sub(mean).abs().mean()].map((value) => value.arraySync());
      expect(got, `expected ${expected}`).toEqual(
        expected.map((value, i) => within(value, (i ? 0.02 : 0.04) * expected[1] + 1e-4)),
      );
    });
  },
);
