import { describe, expect, test } from 'vitest';
import * as X from '../../src/index.ts';
import { at, expectClose, weightsOf } from '../support.ts';

const { tf } = await X.useRuntime({ device: 'cpu', threads: 1 });
const L = tf.layers;
const WIDTH = 4;

function randomOf(seed) {
  let state = seed * 7919 + 1;
  const below = (count) => (state = (state * 48271) % 2147483647) % count;
  return { below, pick: (items) => items[below(items.length)] };
}

/** A model from tokens to a label for each position and a number for each sequence. */
function randomModel({ below, pick }) {
  const recurrent = (options) => pick([L.lstm, L.gru, L.simpleRNN])({ units: WIDTH, ...options });
  const blocks = [
    (x) => L.dense({ units: WIDTH, activation: 'tanh' }).apply(x),
    (x) => pick([L.leakyReLU, L.elu, L.layerNormalization, L.batchNormalization])().apply(x),
    (x) => L.softmax({ axis: pick([1, -1]) }).apply(x),
    (x) => recurrent({ returnSequences: true }).apply(x),
    (x) => L.bidirectional({ layer: recurrent({ returnSequences: true }), mergeMode: 'sum' }).apply(x),
    (x) => recurrent({ returnSequences: true, returnState: true }).apply(x)[0],
    (x) => L.gru({ units: WIDTH, returnSequences: true }).apply(x, { initialState: L.gru({ units: WIDTH }).apply(x) }),
    (x) => L.timeDistributed({ layer: L.dense({ units: WIDTH }) }).apply(x),
    (x) => new X.MultiHeadAttention({ numHeads: 2, causal: pick([true, false]) }).apply(x),
    (x) => new X.MultiHeadAttention({ numHeads: 2, keyDim: 3 }).apply([x, block(x)]),
    (x) => pick([L.add, L.multiply, L.average])({ mergeMasks: pick(['all', 'any']) }).apply([x, block(x)]),
    (x) => L.dense({ units: WIDTH }).apply(L.concatenate().apply([block(x), x])),
    (x) => L.add().apply([L.reshape({ targetShape: [1, WIDTH] }).apply(pooled(x)), x]),
    (x) => {
      const inner = tf.input({ shape: [null, WIDTH] });
      return tf.model({ inputs: inner, outputs: block(inner) }).apply(x);
    },
  ];
  const block = (x) => pick(blocks)(x);
  const pooled = (x) =>
    pick([L.globalAveragePooling1d, L.globalMaxPooling1d, recurrent, () => recurrent({ goBackwards: true })])().apply(
      x,
    );
  const tokens = tf.input({ shape: [null] });
  let x = L.embedding({ inputDim: 6, outputDim: WIDTH, maskZero: true, embeddingsInitializer: 'heNormal' }).apply(
    tokens,
  );
  for (let count = 2 + below(3); count > 0; count--) x = block(x);
  const outputs = [L.dense({ units: 3, name: 'tag' }).apply(x), L.dense({ units: 1, name: 'score' }).apply(pooled(x))];
  return tf.model({ inputs: tokens, outputs });
}

const LENGTHS = [3, 1, 2];

/** The targets at padding are not even labels. */
function batchOf(length, before = 0) {
  const rows = (value, filler) =>
    LENGTHS.map((size, row) =>
      Array.from({ length }, (_, t) => (t >= before && t - before < size ? value(row, t - before) : filler)),
    );
  const array = (values, shape) => ({ data: Float32Array.from(values.flat()), shape });
  return {
    x: array(
      rows((row, t) => 1 + ((row * 2 + t) % 5), 0),
      [3, length],
    ),
    y: {
      tag: array(
        rows((row, t) => (row + t) % 3, -7),
        [3, length],
      ),
      score: array([1, -1, 0.5], [3, 1]),
    },
    sampleWeight: array([1, 2, 0.5], [3]),
  };
}

describe('padding a batch changes neither the outputs at real positions, nor the loss, nor the gradients', () => {
  test.for(Array.from({ length: Number(process.env.SWEEP_SEEDS ?? 16) }, (_, seed) => seed))(
    'random model %i',
    (seed) => {
      const model = randomModel(randomOf(seed));
      const start = model.getWeights();
      const options = {
        model,
        loss: { tag: X.crossEntropy(), score: X.meanSquaredError() },
        compile: seed % 3 === 0 && { strict: true },
      };
      // With a rate of 1, the weights change by their gradients.
      const step = X.createTrainStep({ ...options, optimizer: new X.SGD({ lr: 1 }) });
      const outcome = (length, before = 0) => {
        model.setWeights(start);
        const batch = batchOf(length, before);
        const [tags, scores] = model.predict(tf.tensor(batch.x.data, batch.x.shape)).map((y) => y.arraySync());
        const real = tags.map((row, index) => row.slice(before, before + LENGTHS[index]));
        return [real, scores, step(at(1), batch).loss, weightsOf(model)];
      };
      const tight = outcome(3);
      expectClose(outcome(6), tight, 2e-4);
      expectClose(outcome(6, 2), tight, 2e-4);
      step.dispose();
    },
  );
});

function tagger() {
  const model = tf.sequential({ layers: [L.embedding({ inputDim: 3, outputDim: 1, maskZero: true })] });
  model.setWeights([tf.tensor([[100], [1], [3]])]);
  return model;
}
const PADDED = {
  x: { data: Float32Array.of(1, 2, 1, 0), shape: [2, 2] },
  y: { data: new Float32Array(4), shape: [2, 2, 1] },
};

test('an evaluation weighs real positions alone, and gives those weights to metrics', () => {
  const { loss, weight, sampleWeight } = X.createEvalStep({ model: tagger(), loss: X.meanSquaredError() })(
    at(1),
    PADDED,
  );
  expectClose([loss, weight, ...sampleWeight.data], [11 / 3, 3, 1, 1, 1, 0]);
});

test("a loss of one's own leaves padding out if it gives a value for each position, and is refused if not", () => {
  const lossBy = (loss) => X.createEvalStep({ model: tagger(), loss })(at(1), PADDED).loss;
  expectClose([lossBy((p, y) => p.sub(y).abs())], [5 / 3]);
  for (const axes of [[1, 2], undefined])
    expect(() => lossBy((p, y) => p.sub(y).abs().mean(axes))).toThrow('the loss takes padding in');
});

test("tfjs's own evaluate leaves padding out of the loss and the metrics", () => {
  const model = tagger();
  model.compile({ optimizer: 'sgd', loss: 'meanSquaredError', metrics: ['mae'] });
  const results = model.evaluate(tf.tensor(PADDED.x.data, [2, 2]), tf.zeros([2, 2, 1]));
  expectClose(
    results.map((result) => result.arraySync()),
    [11 / 3, 5 / 3],
  );
});

test('a mask passes into and out of a layer that a compiled step cannot skip, and is freed with its tensor', () => {
  class Double extends L.Layer {
    static className = 'Double';
    supportsMasking = true;
    call([x]) {
      return x.mul(2);
    }
  }
  const model = tf.sequential({ layers: [tagger(), new Double(), L.globalAveragePooling1d()] });
  const predict = X.compile((x) => model.apply(x), { strict: true });
  for (const tokens of [
    [2, 0],
    [0, 1],
    [1, 2],
  ])
    expectClose(predict(tf.tensor([tokens])).arraySync(), [{ '2,0': 6, '0,1': 2, '1,2': 4 }[tokens]]);

  const [x, before] = [tf.tensor([[1, 0]]), tf.memory().numTensors];
  const y = model.layers[0].apply(x);
  expect(X.maskOf(y).arraySync()).toEqual([[1, 0]]);
  y.dispose();
  expect(tf.memory().numTensors).toBe(before);
});

test('a stock layer that ignores a mask keeps to the length that it was trained on', () => {
  const model = tf.sequential({ layers: [tagger(), L.conv1d({ name: 'near', filters: 1, kernelSize: 1 })] });
  const run = (length, training) => model.apply(tf.ones([1, length]), { training }).shape[1];
  expect([run(4, false), run(2, true), run(2, true), run(2, false)]).toEqual([4, 2, 2, 2]);
  for (const training of [true, false]) expect(() => run(3, training)).toThrow(/near .*padded to 2 and to 3/);
});

test.for([false, true])('a base that is wired with training: false keeps its statistics (compiled: %s)', (compile) => {
  const [input, base] = [
    tf.input({ shape: [1] }),
    tf.sequential({ layers: [L.batchNormalization({ inputShape: [1] })] }),
  ];
  const model = tf.model({
    inputs: input,
    outputs: L.batchNormalization({ momentum: 0 }).apply(base.apply(input, { training: false })),
  });
  const step = X.createTrainStep({ model, optimizer: new X.SGD({ lr: 0 }), loss: X.meanSquaredError(), compile });
  const column = { data: Float32Array.of(10, 20), shape: [2, 1] };
  for (const iteration of [1, 2]) step(at(iteration), { x: column, y: column });
  expectClose(
    [base, model.layers[2]].map((layer) => layer.getWeights()[2].arraySync()),
    [0, 15],
    1e-3,
  );
});

test('an ignored row may have a class that is ruled out', () => {
  const logits = tf.tensor([
    [-Infinity, 0, 1],
    [-Infinity, 2, 1],
  ]);
  const { value, grad } = tf.valueAndGrad((x) => X.crossEntropy({ ignoreIndex: 0 })(x, tf.tensor([1, 0])))(logits);
  expectClose([value.arraySync(), grad.arraySync()], [1.31326, 0, -0.73106, 0.73106, 0, 0, 0], 1e-4);
});
