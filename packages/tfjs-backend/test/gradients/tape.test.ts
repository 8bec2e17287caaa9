import { expect, test } from 'vitest';
import { onBothBackends, rounded, tf } from './backends.ts';
import { Draw } from './sweep/draw.ts';
import { disagreement } from './sweep/finite-differences.ts';

function tensorsLeftBy(run) {
  const before = tf.memory().numTensors;
  run();
  return tf.memory().numTensors - before;
}

function fail() {
  throw new Error('on purpose');
}

onBothBackends(() => {
  test.each([
    ['the forward pass', (x) => fail(x.exp().tanh())],
    ['a custom forward pass', (x) => tf.customGrad((x, save) => fail(save([x.exp()])))(x.exp())],
    [
      'the backward pass',
      (x) =>
        tf
          .customGrad((x) => ({ value: x.exp(), gradFunc: fail }))(x.exp())
          .tanh()
          .add(x),
    ],
    ['an inner gradient', (x) => tf.grad((x) => fail(x.exp()))(x.tanh())],
  ])('a throw in %s leaves no tensor behind', (_, f) => {
    const x = tf.ones([2]);
    expect(tensorsLeftBy(() => expect(() => tf.tidy(() => tf.grad(f)(x))).toThrow('on purpose'))).toBe(0);
    expect(tensorsLeftBy(() => expect(() => tf.valueAndGrad(f)(x)).toThrow('on purpose'))).toBe(0);
    expect(rounded(tf.grad((x) => x.square())(x))).toEqual([2, 2]);
  });

  test('tidy refuses an async function before it runs, and a promise after', () => {
    const made = [];
    expect(() => tf.tidy(async () => void made.push(tf.ones([1])))).toThrow(/async function.*Await outside/);
    expect(made).toEqual([]);
    expect(tensorsLeftBy(() => expect(() => tf.tidy(() => tf.ones([1]).data())).toThrow(/async function/))).toBe(0);
  });

  test('tidy and dispose look inside Maps and Sets, and survive cycles', () => {
    const result = tf.tidy('named', () => {
      const map = new Map([['a', [tf.ones([1]).add(1)]]]);
      return { map: map.set('self', map), set: new Set([tf.scalar(3)]) };
    });
    expect([result.map.get('a')[0], ...result.set].map(rounded)).toEqual([[2], [3]]);
    expect(tensorsLeftBy(() => tf.dispose(result))).toBe(-2);
  });

  test('each gradient is a tensor of its own', () => {
    const dy = tf.ones([2]);
    const [da, db] = tf.grads((a, b) => a.add(b))([tf.ones([2]), tf.ones([2])], dy);
    da.dispose();
    expect([db, dy].map(rounded)).toEqual([
      [1, 1],
      [1, 1],
    ]);
  });

  test('the gradient uses the value that a variable had when it was read', () => {
    const w = tf.variable(tf.scalar(3));
    const { grads } = tf.variableGrads(() => {
      const y = w.square();
      w.assign(tf.scalar(100));
      return y;
    }, [w]);
    expect(rounded(grads[w.name])).toEqual([6]);
  });

  test('a variable that the loss does not use gets no gradient', () => {
    const [used, unused] = [tf.variable(tf.scalar(1)), tf.variable(tf.scalar(1))];
    expect(Object.keys(tf.variableGrads(() => used.exp(), [used, unused]).grads)).toEqual([used.name]);
    expect(() => tf.grad(() => tf.scalar(1))(used)).toThrow(/not computed from x/);
  });

  test('an inner gradient takes what it closes over as constant', () => {
    // The inner gradient is 2x, so the outer is 2.
    const outer = tf.grad((x) => {
      const doubled = x.mul(2);
      return tf.grad((inner) => inner.mul(doubled))(x);
    });
    expect(rounded(outer(tf.scalar(5)))).toEqual([2]);
  });

  test('a custom gradient replaces the true one at every order', () => {
    const straightThrough = tf.customGrad((x) => ({ value: x.round(), gradFunc: (dy) => dy }));
    const first = tf.grad((x) => straightThrough(x).square());
    expect([first, tf.grad(first)].map((f) => rounded(f(tf.scalar(2.2))))).toEqual([[4], [2]]);
    const reversed = tf.customGrad((x) => ({ value: x, gradFunc: (dy) => dy.neg() }));
    expect(rounded(tf.grad((x) => reversed(x).add(x.mul(3)))(tf.scalar(1)))).toEqual([2]);
  });

  test('a custom gradient may take a gradient itself, to recompute instead of storing', () => {
    const cube = (x) => x.pow(3);
    const recomputed = tf.customGrad((x, save) => {
      save([x]);
      return { value: cube(x), gradFunc: (dy, [x]) => tf.grad(cube)(x, dy) };
    });
    const x = tf.scalar(1);
    expect(rounded(tf.grad((x) => recomputed(x.mul(2)))(x))).toEqual([24]);
    expect(tensorsLeftBy(() => tf.grad(recomputed)(x).dispose())).toBe(0);
  });

  test('logSigmoid has a gradient after its input was freed', () => {
    expect(rounded(tf.grad((x) => x.mul(2).logSigmoid())(tf.scalar(0)))).toEqual([1]);
  });

  test.each(['relu', 'leakyReLU', 'elu', 'tanh', 'sigmoid'])('a gradient penalty through layers with %s', (name) => {
    const activated = (layer, options) =>
      name === 'leakyReLU' ? [layer(options), tf.layers.leakyReLU()] : [layer({ ...options, activation: name })];
    const critic = tf.sequential({
      layers: [
        ...activated(tf.layers.conv2d, { inputShape: [3, 3, 1], filters: 2, kernelSize: 2 }),
        tf.layers.maxPooling2d({ poolSize: [2, 1] }),
        tf.layers.averagePooling2d({ poolSize: [1, 2] }),
        tf.layers.flatten(),
        ...activated(tf.layers.dense, { units: 2 }),
        tf.layers.dense({ units: 1, useBias: false }),
      ],
    });
    // These keep one unit of each layer well above the kink, and the other well below.
    const weights = [
      [0.3, -0.2, 0.2, -0.3, 0.4, -0.1, 0.1, -0.4],
      [0.2, -0.2],
      [0.9, -0.7, -0.3, 0.4],
      [0.3, -0.3],
      [1.5, 2],
    ];
    const inputs = critic.weights.map(({ shape }, i) => ({ shape, values: weights[i] }));
    const images = tf.range(1, 10).div(9).reshape([1, 3, 3, 1]);
    const penalty = (...values) => {
      for (const [i, weight] of critic.weights.entries()) weight.read = () => values[i];
      return tf
        .grad((x) => critic.apply(x))(images)
        .norm()
        .sub(1)
        .square();
    };
    expect(tf.tidy(() => disagreement(tf, new Draw(name), penalty, inputs))).toBeUndefined();
  });

  test('a batch of no rows gives zero gradients', () => {
    const [filter, bias, table] = [tf.ones([3, 3, 1, 2]), tf.ones([2]), tf.ones([4, 2])];
    const gradients = tf.grads((filter, bias, table) => {
      const features = tf
        .conv2d(tf.zeros([0, 4, 4, 1]), filter, 1, 'same')
        .add(bias)
        .relu();
      const pooled = features.maxPool(2, 2, 'valid').avgPool(2, 1, 'same').mean([1, 2]);
      return pooled
        .add(table.gather(tf.zeros([0], 'int32')))
        .matMul(table, false, true)
        .logSoftmax()
        .sum();
    })([filter, bias, table]);
    expect(gradients.flatMap(rounded)).toEqual(Array(28).fill(0));
  });
});
