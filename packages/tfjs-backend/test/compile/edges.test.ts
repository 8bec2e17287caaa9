import { setImmediate } from 'node:timers/promises';
import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { hasTensorFlow } from '../../../../tooling/test-tools/src/index.ts';
import {
  compile,
  createTrainStep,
  maskOf,
  meanSquaredError,
  Normalization,
  SGD,
  toTensors,
  useRuntime,
} from '../../src/index.ts';
import { at, expectClose, wave } from '../support.ts';

const strict = { strict: true };
const quiet = { warn() {} };
const EXECUTORS = ['cpu', 'onnx', ...(hasTensorFlow() ? ['tensorflow'] : [])];
const { tf } = await useRuntime({ device: 'cpu' });

describe.each(EXECUTORS)('on %s, a compiled function', (executor) => {
  /** Calls twice, as the second call skips what it can. */
  async function expectValues(body, x, expected, options = strict) {
    await useRuntime({ device: 'cpu', executor });
    const step = compile(body, options);
    for (let call = 0; call < 2; call++) expectClose(step(x()).dataSync(), expected);
  }

  const integers = () => tf.tensor1d([0, -3, 5], 'int32');

  test.each([
    ['finds integers finite', (x) => tf.concat([x.isFinite(), x.isInf()]), [1, 1, 1, 0, 0, 0]],
    [
      'clips integers at one end',
      (x) => tf.concat([x.clipByValue(1, Infinity), x.clipByValue(-1e10, 1)]),
      [1, 1, 5, 0, -3, 1],
    ],
    [
      'takes any number but 0 for true',
      (x) =>
        x
          .cast('bool')
          .pad([[0, 1]], 256)
          .logicalNot(),
      [1, 0, 0, 0],
    ],
    ['gives complex numbers', (x) => tf.complex(x.toFloat(), x.toFloat().neg()), [0, 0, -3, 3, 5, -5]],
  ])('%s', (_, body, expected) => expectValues(body, integers, expected));

  test('may read a variable', () => {
    const factor = tf.variable(tf.scalar(1));
    const body = (x) => (factor.assign(tf.scalar(2)), void factor.data(), x.mul(factor.arraySync()));
    return expectValues(body, integers, [0, -6, 10], quiet);
  });

  test('may read a part of a complex argument', () => {
    const body = (x) => (tf.real(x).dataSync(), x.add(x));
    return expectValues(body, () => tf.complex([1], [2]), [2, 4], quiet);
  });

  test("runs a kernel of the user's own", async () => {
    await useRuntime({ device: 'cpu', executor });
    const kernelName = `Twice${executor}`;
    tf.registerKernel({ kernelName, backendName: tf.getBackend(), kernelFunc: ({ inputs: { x } }) => x.add(x) });
    await expectValues((x) => tf.engine().runKernel(kernelName, { x }), integers, [0, -6, 10], quiet);
  });
});

describe('the arguments are the very objects that the caller gave', () => {
  test('so what the function changes in them lasts', () => {
    const step = compile((state) => {
      const next = tf.keep(state.sum.add(++state.calls));
      state.sum.dispose();
      state.sum = next;
    }, strict);
    const state = { sum: tf.scalar(0), calls: 0 };
    const before = tf.memory();
    for (let i = 0; i < 3; i++) step(state);
    expect([state.calls, state.sum.arraySync()]).toEqual([3, 6]);
    expect(tf.memory()).toEqual(before);
  });

  test('so a gradient sees a tensor that comes twice', () => {
    const x = tf.scalar(3);
    const step = compile((a, b) => tf.grad((u) => u.mul(b).mul(x))(a), strict);
    expect([step(x, x), step(x, x.clone()), step(x, x)].map((slope) => slope.arraySync())).toEqual([27, 18, 27]);
  });

  test('and they are whole after an error', () => {
    const x = tf.tensor1d([1, 2]);
    expect(() => compile((a) => a.reshape([3]))(x)).toThrow(/shape/);
    expect(x.add(1).arraySync()).toEqual([2, 3]);
  });
});

describe('masks', () => {
  const tokens = () => tf.tensor2d([[1, 2, 0, 0]], [1, 4], 'int32');
  const embedding = () =>
    tf.layers.embedding({ inputDim: 3, outputDim: 1, maskZero: true, weights: [tf.tensor([[90], [1], [3]])] });

  test('travel into and out of a compiled function, and are freed', () => {
    const [embed, pool, x] = [embedding(), tf.layers.globalAveragePooling1d({}), tokens()];
    const [first, second] = [embed, pool].map((layer) => compile((input) => layer.apply(input), strict));
    const counts = [0, 1, 2].map(() => {
      tf.tidy(() => {
        expect(maskOf(first(x)).arraySync()).toEqual([[1, 1, 0, 0]]);
        expect(second(first(x)).arraySync()).toEqual([[2]]);
      });
      return tf.memory().numTensors;
    });
    expect(new Set(counts).size).toBe(1);
  });

  test("travel with a batch's tensors", () => {
    const layers = [
      tf.layers.globalAveragePooling1d({ inputShape: [4, 1] }),
      tf.layers.dense({ units: 1, kernelInitializer: 'ones' }),
    ];
    const step = createTrainStep({
      model: tf.sequential({ layers }),
      loss: meanSquaredError(),
      optimizer: new SGD({ lr: 0 }),
    });
    const batch = { x: embedding().apply(tokens()), y: Float32Array.of(0) };
    expect([0, 1].map((i) => step(at(i), batch).loss)).toEqual([4, 4]);
  });
});

test('a gradient that is registered later reaches a stock layer', () => {
  const layer = tf.layers.activation({ activation: 'relu' });
  const slope = compile(
    tf.grad((x) => layer.apply(x).sum()),
    strict,
  );
  const stock = tf.getGradient('Relu');
  const slopes = [stock, stock, { kernelName: 'Relu', gradFunc: (dy) => ({ x: () => dy.mul(7) }) }, stock].map(
    (gradient) => {
      tf.registerGradient(gradient);
      return slope(tf.tensor([[1]])).dataSync()[0];
    },
  );
  expect(slopes).toEqual([1, 1, 7, 1]);
});

test('an array that is reused inside a compiled function does not change the tensor that was made of it', () => {
  const buffer = new Float32Array(1);
  const step = compile(() => tf.concat([1, 2].map((value) => toTensors(buffer.fill(value)))), strict);
  expect(step().arraySync()).toEqual([1, 2]);
});

test('every array of floats gives floats, and an integer that does not fit is refused', () => {
  const arrays = [runInNewContext('Float32Array.of(0.5)'), (globalThis.Float16Array ?? Float64Array).of(0.5)];
  expect(toTensors(arrays).map((x) => x.arraySync())).toEqual([[0.5], [0.5]]);
  expect(toTensors(Uint32Array.of(7)).arraySync()).toEqual([7]);
  expect(() => toTensors(Uint32Array.of(4e9))).toThrow(/cannot hold 4000000000/);
});

const line = () => tf.sequential({ layers: [tf.layers.dense({ units: 1, inputShape: [1] })] });
const batch = [wave([2, 1]), wave([2, 1], 1)];

test('a step that is dropped without dispose is collected', async () => {
  function train() {
    const optimizer = new SGD();
    const step = createTrainStep({ model: line(), loss: meanSquaredError(), optimizer });
    for (let i = 0; i < 3; i++) step(at(i), batch);
    return new WeakRef(optimizer);
  }
  const optimizer = train();
  await setImmediate();
  gc();
  expect(optimizer.deref()).toBeUndefined();
});

test('a moment that a loaded state lacks starts at zero', () => {
  const model = line();
  const [plain, heavy] = [new SGD(), new SGD({ momentum: 0.9 })];
  for (const optimizer of [plain, heavy]) createTrainStep({ model, loss: meanSquaredError(), optimizer })(at(0), batch);
  heavy.loadStateDict(plain.stateDict());
  const velocities = Object.values(heavy.stateDict().moments).map(({ slots }) => slots.velocity.data[0]);
  expect(velocities).toEqual([0, 0]);
});

test('a parameter group may be replaced by a copy', () => {
  const [weight, optimizer] = [tf.variable(tf.scalar(0)), new SGD({ lr: 1 })];
  const step = compile(() => void optimizer.minimize(() => weight.neg(), { weight }), strict);
  for (const lr of [1, 1, 10]) {
    optimizer.paramGroups[0] = { ...optimizer.paramGroups[0], lr };
    step();
  }
  expect([weight.arraySync(), optimizer.lr, optimizer.stateDict().learningRates]).toEqual([12, 10, [10]]);
});

test('Normalization takes its statistics as typed arrays', () => {
  const layer = new Normalization({ mean: Float32Array.of(1, 3), variance: Float32Array.of(4, 4) });
  expect(layer.apply(tf.ones([1, 2])).arraySync()).toEqual([[0, -1]]);
  expect(layer.getConfig().mean).toEqual([1, 3]);
});

describe.each(EXECUTORS)('on %s', (executor) => {
  test.each([
    [1, 1.3, 0.1, 4],
    [0, 0.7, 0.1, 7],
    [1.3, 1, -0.1, 4],
    [1.3, 0, 1, 2],
    [2, 0, 0.5, 0],
  ])('range(%d, %d, %d) has %d elements, eagerly and compiled', async (start, stop, step, length) => {
    await useRuntime({ device: 'cpu', executor });
    const range = (zero) => tf.range(start, stop, step).add(zero);
    const [eager, compiled] = [range, compile(range, strict)].map((each) => each(tf.scalar(0)).arraySync());
    expect(eager).toHaveLength(length);
    expect(eager).toEqual(compiled.map((value) => expect.closeTo(value, 6)));
  });
});
