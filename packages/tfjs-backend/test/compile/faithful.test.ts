import { beforeEach, describe, expect, test, vi } from 'vitest';
import { Adam, compile, createTrainStep, meanSquaredError, SGD, useRuntime, withRandomStep } from '../../src/index.ts';
import { at, expectClose, wave, weightsOf } from '../support.ts';

const { tf } = await useRuntime({ device: 'cpu' });
const strict = { strict: true };
const times = (count, body) => Array.from({ length: count }, (_, index) => body(index));
beforeEach(() => useRuntime({ device: 'cpu' }));

/** Trains the same model eagerly and compiled, and expects the same weights. */
async function expectSameTraining(layers, { optimizer = () => new Adam({ lr: 0.01 }), between, rows = () => 6 } = {}) {
  const results = [];
  for (const mode of [false, strict]) {
    await useRuntime({ device: 'cpu', seed: 3 });
    const model = tf.sequential({
      layers: [
        tf.layers.dense({ units: 5, inputShape: [4], useBias: false }),
        ...layers(),
        tf.layers.dense({ units: 2 }),
      ],
    });
    const parts = { model, optimizer: optimizer(), loss: meanSquaredError() };
    const step = createTrainStep({ ...parts, compile: mode });
    const losses = times(24, (i) => {
      between?.(i, parts);
      return step(at(i), [wave([rows(i), 4], i), wave([rows(i), 2], -i)]).loss;
    });
    results.push([...losses, ...weightsOf(model)]);
  }
  expectClose(results[1], results[0], 2e-5);
}

describe('where a naive tracer is silently wrong', () => {
  test.each([
    ['dropout', (x) => tf.dropout(x, 0.5)],
    ['dropout with a seed', (x) => tf.dropout(x, 0.5, undefined, 7)],
    ['normal noise', (x) => x.add(tf.randomNormal(x.shape))],
    ['truncated noise', (x) => x.add(tf.truncatedNormal(x.shape, 1, 2))],
    ['a random crop', (x) => x.gather(tf.range(0, 8, 1, 'int32').add(tf.randomUniformInt([8], 0, 50)))],
    ['sampling', (x) => tf.multinomial(x, 16)],
  ])('%s is fresh on every step, and as it is eagerly', (name, body) => {
    const x = tf.linspace(1, 2, 64);
    const step = compile(body, strict);
    const draws = times(12, (i) => withRandomStep(i, () => step(x).arraySync()));
    expect(new Set(draws.map(String)).size).toBe(12);
    expectClose(
      draws,
      times(12, (i) => withRandomStep(i, () => body(x).arraySync())),
      // It inverts erf, which magnifies the last digit of that function tenfold near two deviations.
      name === 'truncated noise' ? 1e-5 : 1e-6,
    );
  });

  test('dropout and noise layers', () =>
    expectSameTraining(() => [
      tf.layers.dropout({ rate: 0.3, seed: 1 }),
      tf.layers.gaussianNoise({ stddev: 0.1 }),
      tf.layers.gaussianDropout({ rate: 0.2 }),
      tf.layers.alphaDropout({ rate: 0.2 }),
    ]));

  test('batch-norm averages keep moving', () =>
    expectSameTraining(() => [tf.layers.batchNormalization({ momentum: 0.5 })]));

  test('assignments happen on every call, in order', () => {
    const [a, b] = [tf.variable(tf.scalar(1)), tf.variable(tf.scalar(1))];
    const fibonacci = compile(() => {
      const previous = a.clone();
      a.assign(b);
      b.assign(previous.add(b));
      return previous;
    }, strict);
    expect(times(10, () => fibonacci().arraySync())).toEqual([1, 1, 2, 3, 5, 8, 13, 21, 34, 55]);
    expect([a.arraySync(), b.arraySync()]).toEqual([89, 144]);
  });

  test("a stock optimizer's own minimize keeps updating", () => {
    const weights = [false, true].map((compiled) => {
      const [w, optimizer] = [tf.variable(tf.tensor1d([1, -2])), tf.train.adam(0.1)];
      const body = () => optimizer.minimize(() => w.square().sum(), true, [w]);
      const step = compiled ? compile(body, strict) : body;
      times(15, () => step());
      return w.arraySync();
    });
    expectClose(weights[1], weights[0]);
  });

  test.each([
    ['Adam', () => new Adam()],
    ['SGD', () => new SGD({ momentum: 0.9 })],
    ['tf.train.adam', () => tf.train.adam()],
  ])('the rate and the step count of %s change', (_, optimizer) =>
    expectSameTraining(() => [], {
      optimizer,
      between: (i, parts) =>
        (parts.optimizer[parts.optimizer instanceof tf.Optimizer ? 'learningRate' : 'lr'] = 0.05 / (1 + i)),
    }),
  );

  test('a read that steers the code falls back, with one warning that says where', () => {
    const warn = vi.fn();
    const step = compile((x) => (x.sum().dataSync()[0] > 0 ? x.mul(2) : x.neg()), { warn });
    expect([1, -1, 3, -5].map((value) => step(tf.scalar(value)).arraySync())).toEqual([2, 1, 6, 5]);
    expect(warn.mock.calls).toEqual([[expect.stringMatching(/reads a tensor.*faithful\.test\.ts.*tf\.where/)]]);
    expect(step.isCompiled).toBe(false);
  });

  test("gather's bounds check is no obstacle, and still holds", () => {
    const step = compile((indices) => tf.tensor1d([5, 6, 7]).gather(indices), strict);
    times(8, (i) => expect(step(tf.tensor1d([i % 3], 'int32')).arraySync()).toEqual([5 + (i % 3)]));
    expect(() => step(tf.tensor1d([3], 'int32'))).toThrow(/not in/);
    expect(step(tf.tensor1d([1], 'int32')).arraySync()).toEqual([6]);
  });

  test('a short last batch', () => expectSameTraining(() => [], { rows: (i) => (i % 8 === 7 ? 2 : 6) }));

  test('inputs that share their data stay apart', () => {
    const step = compile((a, b) => a.sub(b), strict);
    const x = tf.scalar(1);
    times(8, () => step(x, x.clone()));
    expect(step(tf.scalar(5), tf.scalar(2)).arraySync()).toBe(3);
  });

  test('a variable stays apart from the tensor that it was made from', () => {
    const initial = tf.scalar(1);
    const [a, b] = [tf.variable(initial), tf.variable(initial)];
    const step = compile(() => (a.assign(a.add(initial)), a.sub(b)), strict);
    expect(times(9, () => step().arraySync()).at(-1)).toBe(9);
  });

  test('a layer is frozen and thawed', () =>
    expectSameTraining(() => [tf.layers.batchNormalization({})], {
      between: (i, { model }) => model.layers.slice(0, 2).forEach((layer) => (layer.trainable = i < 8 || i > 15)),
    }));
});

describe('a step that no graph can stand for', () => {
  const obstacles = [
    ['an async read', (x) => (void x.data(), x), /reads a tensor/],
    ['a shape from values', (x) => (tf.unique(x.reshape([1])), x), /shape that Unique gives/],
    ['a string', (x) => (tf.tensor(['a', 'b']).reshape([2, 1]), x), /string/],
  ];

  test.each(obstacles)('%s runs eagerly, or throws in strict mode', (_, body, reason) => {
    const [warn, count] = [vi.fn(), tf.variable(tf.scalar(0))];
    const counting = (x) => (count.assign(count.add(1)), body(x));
    expect(() => compile(counting, strict)(tf.scalar(1))).toThrow(reason);
    const step = compile(counting, { warn });
    expect(times(4, (i) => step(tf.scalar(i)).arraySync())).toEqual([0, 1, 2, 3]);
    expect(count.arraySync()).toBe(4);
    expect(warn.mock.calls).toEqual([[expect.stringMatching(reason)]]);
  });

  test('reading what depends on no argument and no variable is no obstacle', () => {
    const step = compile((x) => x.mul(tf.range(1, 4).square().sum().arraySync()), strict);
    expect(times(3, (i) => step(tf.scalar(i)).arraySync())).toEqual([0, 14, 28]);
  });

  test('numbers and variables may change', () => {
    let factor = 0;
    const offset = tf.variable(tf.scalar(0));
    const step = compile((x) => x.mul(factor).add(offset), strict);
    const results = times(10, (i) => ((factor = i), offset.assign(tf.scalar(100 * i)), step(tf.scalar(2)).arraySync()));
    expect(results).toEqual(times(10, (i) => 102 * i));
  });

  test('a constant that is cached on the first call is no obstacle', () => {
    let mask;
    const step = compile((x) => x.mul((mask ??= tf.keep(tf.ones([2]).mul(3)))), strict);
    times(10, (i) => expect(step(tf.tensor1d([i, 1])).arraySync()).toEqual([3 * i, 3]));
  });

  test('an async step is refused', () => {
    expect(() => compile(async (x) => x)(tf.scalar(1))).toThrow(/cannot be async/);
  });
});

describe('the cache of graphs', () => {
  test('keeps the graphs that ran last, and warns once if none serves twice', () => {
    const warn = vi.fn();
    const step = compile((x) => x.mean(), { warn, maxGraphs: 3 });
    times(12, (i) => expect(step(tf.range(0, 1 + (i % 6))).arraySync()).toBe((i % 6) / 2));
    expect([step.isCompiled, warn.mock.calls]).toEqual([true, []]);
    times(220, (i) => step(tf.range(0, 1 + (i % 6))));
    expect(warn.mock.calls).toEqual([[expect.stringMatching(/new graph on every call/)]]);
  });

  test('types and plain arguments pick the graph, and results keep their structure', () => {
    const step = compile(({ x }, negate) => new Map([['y', [negate ? x.neg() : x, x.dtype]]]), strict);
    times(8, () => step({ x: tf.scalar(1) }, false));
    const [y, dtype] = step({ x: tf.scalar(2, 'int32') }, true).get('y');
    expect([y.arraySync(), y.dtype, dtype]).toEqual([-2, 'int32', 'int32']);
  });

  test('a compiled step can be nested, and differentiated', () => {
    const square = compile((x) => x.square(), strict);
    const outer = compile((x) => tf.grad(square)(x).add(square(x)), strict);
    expect(times(8, (i) => outer(tf.scalar(i)).arraySync())).toEqual(times(8, (i) => 2 * i + i * i));
  });
});

test.each([3, 300])('a captured tensor of %i by as many elements is told from its reshape', (size) => {
  const square = tf.range(0, size * size).reshape([size, size]);
  const [row, flat, x] = [tf.range(1, size + 1), square.reshape([-1]), tf.ones([size, size])];
  const column = row.reshape([size, 1]);
  const step = (x) => [
    x.mul(row).add(column),
    x.add(square),
    x.reshape([-1]).sub(flat),
    flat.toInt().toFloat().add(x.max()),
  ];
  const compiled = compile(step, strict);
  times(2, () => expect(compiled(x).map((y) => y.arraySync())).toEqual(step(x).map((y) => y.arraySync())));
});
