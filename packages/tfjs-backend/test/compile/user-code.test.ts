import * as stock from '@tensorflow/tfjs';
import * as fc from 'fast-check';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { Adam, compile, createTrainStep, meanSquaredError, Optimizer, SGD, useRuntime } from '../../src/index.ts';
import { at, expectClose, wave, weightsOf } from '../support.ts';

const { tf } = await useRuntime({ device: 'cpu' });
const strict = { strict: true };
const times = (count, body) => Array.from({ length: count }, (_, index) => body(index));
const tensor = (shape, phase) => tf.tensor(wave(shape, phase).data, shape);
beforeEach(() => useRuntime({ device: 'cpu' }));

// What users write in a loss, a `forward` or a layer. Each takes and gives [batch, 4], and may use the run's `world`.
const snippets = {
  'a branch on the iteration': (x, { iteration }, n) => (iteration % (n + 1) === 0 ? x.tanh().add(1) : x),
  'a branch from some step on': (x, { iteration }, n) => (iteration > 3 * n ? x.sigmoid() : x.neg()),
  'a counter': (x, world) => x.add(++world.calls / 50),
  'a loop that grows': (x, { iteration }) => times(iteration >> 2, () => 0).reduce((y) => y.sin(), x),
  'a changing number': (x, { beta }) => x.mul(1 + beta),
  'a changing setting of an op': (x, { beta }) => x.leakyRelu(beta).clipByValue(-1 - beta, 1 + beta),
  'a swapped tensor': (x, { shift }) => x.add(shift),
  'a swapped large tensor': (x, { table }) => x.mul(table.mean(0).add(1)),
  'a tensor made from a changing array': (x, { iteration }) => x.add(tf.tensor1d([0, iteration / 9, 1, 0])),
  'a changing slice': (x, { iteration }) => x.add(x.slice([0, iteration % 3], [-1, 1])),
  'a tensor kept from the step before': (x, world) => {
    const y = x.add(world.kept);
    world.kept = tf.keep(x.mean(0));
    return y;
  },
  'a gradient with a changing number': (x, { beta }) =>
    tf.customGrad((y) => ({ value: y.clone(), gradFunc: (dy) => dy.mul(1 - beta) }))(x),
  'dropout at a changing rate': (x, { beta }) => tf.dropout(x, beta / 2),
};

// What a handler does between two steps.
const changes = {
  beta: (world, n) => (world.beta = n / 6),
  shift: (world, n) => (world.shift = tensor([4], n)),
  table: (world, n) => (world.table = tensor([1100, 4], n)),
  rate: ({ dropout }, n) => (dropout.rate = n / 10),
  momentum: ({ norm }, n) => (norm.momentum = n / 6),
  epsilon: ({ norm }, n) => (norm.epsilon = n / 10),
  activation: ({ dense }, n) =>
    (dense.activation = tf.layers.activation({ activation: n % 2 ? 'tanh' : 'elu' }).activation),
  freeze: ({ dense, norm }, n) => ((n % 2 ? dense : norm).trainable = n > 3),
  hook: (world, n) => (n % 2 ? world.dense.setCallHook(() => world.calls++) : world.dense.clearCallHook()),
  lr: ({ optimizer }, n) => (optimizer.lr = n / 100),
  weights: ({ dense }, n) => dense.setWeights([tensor([4, 4], n), tensor([4], n)]),
};

class Custom extends tf.layers.Layer {
  static className = 'Custom';
  constructor(body) {
    super({});
    this.body = body;
  }
  call = (x) => this.body([x].flat()[0]);
}

function train({ code, events, order, isPlain, accumulate }, mode) {
  const world = {
    iteration: 0,
    calls: 0,
    beta: 0.1,
    shift: tensor([4], 0),
    table: tensor([1100, 4], 0),
    kept: tf.zeros([4]),
  };
  const codeAt = (place) => (x) =>
    code.reduce((y, [name, where, n]) => (where === place ? snippets[name](y, world, n) : y), x);
  world.dense = tf.layers.dense({ units: 4, activation: 'softplus' });
  world.dropout = tf.layers.dropout({ rate: 0.2 });
  world.norm = tf.layers.batchNormalization({});
  world.optimizer = new SGD({ lr: 0.02, momentum: 0.5 });
  const middle = { ...world, custom: new Custom(codeAt('layer')) };
  const stack = tf.sequential({
    layers: [tf.layers.dense({ units: 4, inputShape: [3], useBias: false }), ...order.map((name) => middle[name])],
  });
  const variables = Object.fromEntries(stack.weights.map((weight, i) => [i, weight.read()]));
  const model = isPlain ? { variables, forward: (x) => codeAt('forward')(stack.apply(x, { training: true })) } : stack;
  // With no code of the user's at all, the step is skipped as a whole.
  const own = (predictions, y) => codeAt('loss')(predictions).sub(y).square().mean();
  const loss = code.some(([, where]) => where === 'loss') ? own : meanSquaredError();
  const step = createTrainStep({ model, optimizer: world.optimizer, loss, accumulate, compile: mode });
  const trace = times(14, (i) => {
    world.iteration = i + 1;
    for (const [name, when, n] of events) if (when === i) changes[name](world, n);
    const rows = i % 5 === 4 ? 4 : 6;
    return [step(at(i + 1), [wave([rows, 3], i), wave([rows, 4], -i)]).loss, world.calls, ...weightsOf(stack)];
  });
  expect(step.isCompiled).toBe(Boolean(mode));
  step.dispose();
  return trace;
}

test('random user code, with settings changed at random steps, trains alike at every step, and stays compiled', () => {
  const [pick, small] = [(table) => fc.constantFrom(...Object.keys(table)), fc.integer({ min: 1, max: 5 })];
  const plans = fc.record({
    code: fc.array(fc.tuple(pick(snippets), fc.constantFrom('loss', 'forward', 'layer'), small), { maxLength: 4 }),
    events: fc.array(fc.tuple(pick(changes), fc.nat(13), small), { maxLength: 6 }),
    order: fc
      .shuffledSubarray(['dense', 'dropout', 'norm', 'custom'], { minLength: 3 })
      .filter((names) => names.includes('dense')),
    isPlain: fc.boolean(),
    accumulate: fc.constantFrom(1, 1, 2),
  });
  const property = fc.asyncProperty(plans, async (plan) => {
    const traces = [];
    for (const mode of [false, strict]) {
      await useRuntime({ device: 'cpu' });
      traces.push(train(plan, mode));
    }
    expectClose(traces[1], traces[0], 1e-4);
  });
  return fc.assert(property, {
    seed: 12,
    numRuns: 24 * Number(process.env.PROPERTY_RUNS_FACTOR ?? 1),
    endOnFailure: true,
  });
});

describe("the user's JavaScript runs on every call", () => {
  const dense = (...more) => tf.sequential({ layers: [tf.layers.dense({ units: 2, inputShape: [3] }), ...more] });
  const batch = [wave([4, 3]), wave([4, 2])];

  test('a penalty on every 16th iteration runs on 125 of 2,000', () => {
    let iteration = 0;
    const loss = (p, y) => meanSquaredError()(p, y).add(iteration % 16 === 0 ? 1000 : 0);
    const step = createTrainStep({ model: dense(), optimizer: new SGD({ lr: 0.01 }), loss, compile: strict });
    expect(times(2000, () => step(at(++iteration), batch).loss).filter((value) => value > 999)).toHaveLength(125);
  });

  test('Math.random draws anew', () => {
    const random = vi.spyOn(Math, 'random');
    const step = compile((x) => x.mul(Math.random()), strict);
    const results = times(5, () => step(tf.scalar(2)).arraySync() / 2);
    expectClose(
      results,
      random.mock.results.slice(-5).map(({ value }) => value),
    );
    random.mockRestore();
  });

  test("stock tfjs's own random ops are refused, and ours are not", () => {
    const draw = ({ dropout }) => compile((x) => dropout(x, 0.5), strict)(tf.ones([100]));
    expect(new Set(draw(tf).dataSync())).toEqual(new Set([0, 2]));
    expect(() => draw(stock)).toThrow('dropout of stock TensorFlow.js');
  });

  test('a head that replaces another is trained', () => {
    const model = dense(tf.layers.dense({ units: 2 }));
    const step = createTrainStep({ model, optimizer: new Adam(), loss: meanSquaredError(), compile: strict });
    times(8, (i) => step(at(i), batch));
    model.pop();
    model.add(tf.layers.dense({ units: 2 }));
    const bias = () => model.layers[1].getWeights()[1].arraySync();
    step(at(9), batch);
    expectClose(bias().map(Math.abs), [1e-3, 1e-3], 1e-6);
  });

  test("an optimizer of the user's own follows its fields", () => {
    class BySign extends Optimizer {
      size = 1;
      update({ weight, gradient }) {
        weight.assign(weight.sub(gradient.sign().mul(this.size)));
      }
    }
    const [optimizer, w] = [new BySign('BySign', {}), tf.variable(tf.scalar(0))];
    const step = compile(() => optimizer.minimize(() => w.mul(3), { w }), strict);
    expect(times(4, () => (step(), optimizer.size++, w.arraySync()))).toEqual([-1, -3, -6, -10]);
  });

  test('one NaN feature reaches the loss through a ReLU', () => {
    const layers = [tf.layers.dense({ units: 32, inputShape: [3], activation: 'relu' }), tf.layers.dense({ units: 2 })];
    const predict = compile((x) => layers.reduce((y, layer) => layer.apply(y), x), strict);
    const x = tf.tensor([1, NaN, 3, 4, 5, 6], [2, 3]);
    layers.reduce((y, layer) => layer.apply(y), x);
    expect(predict(x).isNaN().arraySync()).toEqual([
      [1, 1],
      [0, 0],
    ]);
  });

  test('an error from inside a graph names the layer and the cause', () => {
    const layer = tf.layers.embedding({ name: 'words', inputDim: 5, outputDim: 2 });
    const step = compile((x) => layer.apply(x), strict);
    step(tf.tensor([[4]]));
    expect(() => step(tf.tensor([[7]]))).toThrow(/^In layer words: .*not in \[0, 5\)/);
  });
});

describe('the rarer ops compile too', () => {
  const picture = (x) => x.reshape([1, 4, 4, 2]);
  const indices = () => tf.tensor([[1], [3]], [2, 1], 'int32');
  test.each(
    Object.entries({
      fft: (x) => tf.spectral.irfft(tf.spectral.rfft(x).mul(tf.complex(2, 1))),
      complexAbs: (x) => tf.complex(x, x.neg()).abs(),
      stft: (x) => tf.real(tf.signal.stft(x.flatten(), 8, 4)),
      cropAndResize: (x) => tf.image.cropAndResize(picture(x), [[0.1, 0, 0.9, 1.2]], [0], [3, 2]),
      resizeNearest: (x) => tf.image.resizeNearestNeighbor(picture(x), [7, 3]),
      localResponse: (x) => tf.grad((y) => tf.localResponseNormalization(picture(y), 1).sum())(x),
      dilation: (x) => tf.grad((y) => tf.dilation2d(picture(y), tf.ones([2, 2, 2]), 1, 'same').sum())(x),
      depthToSpace: (x) => tf.depthToSpace(x.reshape([1, 2, 4, 4]), 2),
      spaceToBatch: (x) =>
        tf.spaceToBatchND(
          picture(x),
          [2, 2],
          [
            [0, 0],
            [1, 1],
          ],
        ),
      diag: (x) => tf.diag(x.sum(0)),
      sparseToDense: (x) => tf.sparseToDense(indices(), x.flatten().slice(0, 2), [5], 9),
      scatterND: (x) => tf.scatterND(indices(), x.slice(0, 2), [5, 8]),
      segmentSum: (x) => tf.unsortedSegmentSum(x, [2, 0, 2, 1], 3),
      topk: (x) => tf.topk(x, 3).indices,
      linspace: (x) => x.add(tf.linspace(0, 1, 8)),
      bandPart: (x) => tf.linalg.bandPart(x, 1, 2),
      mirrorPad: (x) =>
        tf.mirrorPad(
          x,
          [
            [1, 2],
            [0, 3],
          ],
          'reflect',
        ),
      logic: (x) => tf.stack([x.greater(0).all(1), x.isInf().any(1), x.isFinite().all(1)]),
      trigonometry: (x) => tf.addN(['tan', 'asin', 'acos', 'atan', 'sinh', 'cosh', 'asinh'].map((op) => x[op]())),
      integers: (x) => x.mul(9).cast('int32').mod(tf.scalar(4, 'int32')).argMin(1),
    }),
  )('%s', (_, body) => {
    const step = compile(body, strict);
    for (const x of [tensor([4, 8], 1), tensor([4, 8], 2)]) expectClose(step(x).dataSync(), body(x).dataSync());
  });
});
