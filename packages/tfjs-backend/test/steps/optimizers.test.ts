import { LrScheduler, stepLR } from '@x/lr-handler';
import { describe, expect, test } from 'vitest';
import {
  Adam,
  AdamW,
  createTrainStep,
  Ema,
  meanSquaredError,
  namedVariables,
  Optimizer,
  RMSprop,
  SGD,
  useRuntime,
  weightState,
} from '../../src/index.ts';
import { at, expectClose, wave, weightsOf } from '../support.ts';

const { tf } = await useRuntime({ device: 'cpu' });
const variable = (...values) => tf.variable(tf.tensor1d(values));
const dense = (options = {}) => tf.layers.dense({ units: 2, inputShape: [2], ...options });
const batch = (i = 0) => [wave([4, 2], i), wave([4, 2], -i - 1)];

describe.each([false, { strict: true }])('compile: %j', (compile) => {
  const stock = {
    sgd: [],
    momentum: [0.9, true],
    adam: [],
    adamax: [0.9, 0.999, 1e-7, 0.1],
    adagrad: [],
    adadelta: [0.9, 1e-2],
    rmsprop: [0.9, 0.5],
  };
  test.each(Object.keys(stock))('the updates of tf.train.%s follow a schedule, by its own rule', (name) => {
    const objective = (w) => w.sub([0.5, 3]).square().sum();
    const [w, expected] = [variable(1, -2), variable(1, -2)];
    const [optimizer, reference] = [0, 1].map(() => tf.train[name](0.1, ...stock[name]));
    const scheduler = new LrScheduler(optimizer, stepLR({ stepSize: 3, gamma: 0.2 }));
    const step = createTrainStep({ model: w, optimizer, objective: () => objective(w), compile });
    for (let i = 0; i < 9; i++) {
      step(at(i), {});
      scheduler.step();
      reference.learningRate = 0.1 * 0.2 ** Math.floor(i / 3);
      reference.minimize(() => objective(expected), false, [expected]);
    }
    expectClose(w.dataSync(), expected.dataSync());
    optimizer.learningRate = 0;
    if (name !== 'rmsprop') step(at(9), {});
    expectClose(w.dataSync(), expected.dataSync());
  });

  test('AdamW decays a weight that has no gradient, but not in a group without decay', () => {
    const model = { kernel: variable(1), bias: variable(1) };
    const optimizer = new AdamW({ lr: 0.1, weightDecay: 0.1, groups: [{ match: /bias/, weightDecay: 0 }] });
    createTrainStep({ model, optimizer, compile, objective: () => model.kernel.add(model.bias).mul(0).sum() })(
      at(1),
      {},
    );
    expectClose([model.kernel.arraySync(), model.bias.arraySync()], [0.99, 1], 1e-7);
  });

  test("a group's own rate is scheduled from its own start", () => {
    const model = { body: variable(0), head: variable(0) };
    const optimizer = new SGD({ lr: 0.1, groups: [{ match: (name) => name === 'head', lr: 1 }] });
    const scheduler = new LrScheduler(optimizer, stepLR({ stepSize: 1, gamma: 0.5 }));
    const step = createTrainStep({ model, optimizer, compile, objective: () => model.body.add(model.head).sum() });
    for (const i of [1, 2]) {
      step(at(i), {});
      scheduler.step();
    }
    expectClose([model.body.arraySync(), model.head.arraySync()], [-0.15, -1.5]);
  });

  test('constraints and regularizers apply, and frozen layers stay', () => {
    const frozen = dense({ trainable: false });
    const layer = dense({
      kernelInitializer: 'ones',
      kernelRegularizer: tf.regularizers.l2({ l2: 1 }),
      kernelConstraint: 'nonNeg',
    });
    const model = tf.sequential({ layers: [frozen, layer] });
    const before = weightsOf(frozen);
    const step = createTrainStep({
      model,
      optimizer: new SGD({ lr: 1 }),
      loss: (output) => output.mul(0).sum(),
      compile,
    });
    expect(step(at(1), batch()).loss).toBe(4);
    expect([...layer.weights[0].read().dataSync()]).toEqual([0, 0, 0, 0]);
    expect(weightsOf(frozen)).toEqual(before);
  });

  test('accumulation ends with the epoch or at a flush, and clipValue bounds each gradient', () => {
    const w = variable(0);
    const step = createTrainStep({
      model: w,
      optimizer: new SGD({ lr: 1 }),
      accumulate: 2,
      clipValue: 5,
      compile,
      objective: (x) => w.mul(x).mean(),
    });
    const updated = [1, 3, 100].map(
      (x, i) =>
        step({ state: { iteration: i + 1, epochIteration: i + 1, epochLength: 3 } }, Float32Array.of(x)).updated,
    );
    expect([updated, w.arraySync(), step.flush()]).toEqual([[false, true, true], [-7], false]);
    step(at(4), Float32Array.of(1));
    expect([step.flush(), w.arraySync()]).toEqual([true, [-8]]);
  });

  test('a rule of your own takes a few lines', () => {
    class SignDescent extends Optimizer {
      update({ weight, gradient, scalars }) {
        weight.assign(weight.sub(gradient.sign().mul(scalars((lr, step) => [lr * step])[0])));
      }
    }
    const w = variable(0);
    const step = createTrainStep({
      model: w,
      optimizer: new SignDescent('SignDescent', { lr: 1 }),
      objective: () => w.mul(9).sum(),
      compile,
    });
    for (let i = 0; i < 10; i++) step(at(i), {});
    expect(w.arraySync()).toEqual([-55]);
  });
});

test('a variable that joins later starts from zero moments', () => {
  const [a, b, fresh] = [variable(1), variable(1), variable(1)];
  const optimizer = new Adam({ lr: 0.1 });
  for (let i = 0; i < 3; i++) optimizer.minimize(() => a.mul(-5).sum(), a);
  optimizer.minimize(() => b.sum(), b);
  new Adam({ lr: 0.1 }).minimize(() => fresh.sum(), fresh);
  expect(b.arraySync()).toEqual(fresh.arraySync());
  expect(b.arraySync()[0]).toBeCloseTo(0.9, 6);
});

test('names do not depend on other models, or on what is frozen', () => {
  const build = () =>
    tf.sequential({
      layers: [
        dense(),
        tf.layers.batchNormalization({ scale: false }),
        dense(),
        dense({ name: 'head', useBias: false }),
      ],
    });
  const [first, second] = [build(), build()];
  second.layers[0].trainable = false;
  expect([...namedVariables(first).keys()]).toEqual([
    'dense_1/kernel',
    'dense_1/bias',
    'batch_normalization_1/beta',
    'batch_normalization_1/moving_mean',
    'batch_normalization_1/moving_variance',
    'dense_2/kernel',
    'dense_2/bias',
    'head/kernel',
  ]);
  weightState(second).loadStateDict(weightState(first).stateDict());
  expect(second.predict(tf.ones([1, 2])).arraySync()).toEqual(first.predict(tf.ones([1, 2])).arraySync());
});

test('names of wrapped and convolutional layers are stable too', () => {
  const build = () =>
    tf.sequential({
      layers: [
        tf.layers.conv1d({ filters: 2, kernelSize: 1, inputShape: [3, 2] }),
        tf.layers.bidirectional({ layer: tf.layers.lstm({ units: 2, returnSequences: true }) }),
        tf.layers.timeDistributed({ layer: tf.layers.dense({ units: 2 }) }),
        tf.layers.prelu({}),
        tf.layers.simpleRNN({ units: 2 }),
      ],
    });
  expect([...namedVariables(build()).keys()]).toEqual([...namedVariables(build()).keys()]);
});

test("another model's weights are refused by name and shape, and nothing changes", () => {
  const model = tf.sequential({ layers: [dense(), dense()] });
  const before = weightsOf(model);
  const other = weightState(tf.sequential({ layers: [dense(), dense({ units: 3, useBias: false })] })).stateDict();
  expect(() => weightState(model).loadStateDict(other)).toThrow(
    /dense_2\/kernel is \[2, 3\] but \[2, 2\].*dense_2\/bias \[2\] is missing/,
  );
  expect(weightsOf(model)).toEqual(before);
});

test('saving and loading 100 times makes no tensors', () => {
  const model = tf.sequential({ layers: [dense()] });
  const step = createTrainStep({ model, optimizer: new Adam(), loss: meanSquaredError(), ema: new Ema(model) });
  step(at(1), batch());
  const { numTensors } = tf.memory();
  for (let i = 0; i < 100; i++) for (const part of [weightState(model), step]) part.loadStateDict(part.stateDict());
  expect(tf.memory().numTensors).toBe(numTensors);
});

test('the averages stand in for the weights only for a while, even on a throw', async () => {
  const w = variable(0);
  const ema = new Ema(w, { decay: 0.75 });
  w.assign(tf.tensor1d([4]));
  ema.update();
  await expect(ema.withAverages(() => Promise.reject(w.arraySync()))).rejects.toEqual([1]);
  expect(w.arraySync()).toEqual([4]);
});

test.each([
  [() => new Adam({ learningRate: 0.1 }), /no option "learningRate". Did you mean "lr"/],
  [() => new Adam({ betas: [1, 0.9] }), /betas\[0\]/],
  [() => new RMSprop({ lr: NaN }), /lr must be/],
  [() => new SGD({ nesterov: true }), /needs a momentum/],
  [() => new SGD().loadStateDict(new Adam().stateDict()), /is Adam, but this one is SGD/],
  [
    () =>
      createTrainStep({ model: { w: variable(1) }, objective() {}, optimizer: new SGD({ groups: [{ match: /v/ }] }) }),
    /names are: w/,
  ],
  [() => createTrainStep({ model: variable(1), objective() {}, optimizer: 'adam' }), /optimizer must be/],
  [
    () => createTrainStep({ model: variable(1), objective: () => tf.ones([2]), optimizer: new SGD() })(at(1), {}),
    /scalar/,
  ],
  [
    () =>
      createTrainStep({ model: tf.sequential({ layers: [dense()] }), loss: meanSquaredError(), optimizer: new SGD() })(
        at(1),
        [[1], [2]],
      ),
    /no inputs/,
  ],
])('bad input is refused: %#', (attempt, message) => expect(attempt).toThrow(message));

test('lending the averages twice loses no weight', () => {
  const w = tf.variable(tf.scalar(1));
  const ema = new Ema({ w });
  w.assign(tf.scalar(5));
  ema.lendToModel();
  ema.lendToModel();
  expect(w.arraySync()).toBe(1);
  ema.takeBack();
  expect(w.arraySync()).toBe(5);
});
