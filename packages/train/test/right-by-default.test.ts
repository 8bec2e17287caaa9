import * as X from '@x/train';
import { describe, expect, test } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';

const { tf } = await X.useRuntime({ device: 'cpu', threads: 1, seed: 0 });
const L = tf.layers;
const near = (values) => [values].flat(9).map((value) => expect.closeTo(value, 4));
const valuesOf = (model) => Object.values(X.weightState(model).stateDict()).flatMap(({ data }) => [...data]);
const shapeOf = (rows) => (Array.isArray(rows) ? [rows.length, ...shapeOf(rows[0])] : []);
const array = (rows) => ({ data: Float32Array.from(rows.flat(9)), shape: shapeOf(rows) });
const batchOf = (x, y) => ({ x: array(x), y: array(y) });
const one = batchOf([[1]], [[0]]);

function linear(kernel, options = {}, ...more) {
  const dense = L.dense({ units: kernel[0].length, inputShape: [kernel.length], useBias: false, ...options });
  const model = tf.sequential({ layers: [dense, ...more] });
  dense.setWeights([tf.tensor(kernel)]);
  return model;
}

describe.each([true, false])('with compile %s', (compile) => {
  const base = () => ({ optimizer: new X.SGD({ lr: 0.1 }), progress: false, compile: compile && { strict: true } });
  const trainer = (model, options) => new X.Trainer({ model, loss: X.meanSquaredError(), ...base(), ...options });
  const fit = (model, options, data) => trainer(model, options).fit(data, { maxEpochs: 1 });

  describe('a model that ends in an activation trains as its logits do, even where they saturate', () => {
    const inside = (net, after = (p) => p) => ({ variables: { net }, forward: (x) => after(net.apply(x)) });
    const reshape = L.reshape({ targetShape: [2] });
    const shapes = {
      'an option of the layer': (kernel, name) => linear(kernel, { activation: name }),
      'layers after it': (kernel, name) =>
        linear(kernel, {}, L.activation({ activation: name }), L.reshape({ targetShape: [2] })),
      'a layer in a forward': (kernel, name) => inside(linear(kernel, { activation: name })),
      'a layer in a forward, then another': (kernel, name) =>
        inside(linear(kernel, { activation: name }), (p) => reshape.apply(p)),
      'an op in a forward': (kernel, name) => inside(linear(kernel), (z) => tf[name](z).expandDims(1).reshape([-1, 2])),
    };
    const losses = [
      ['softmax', X.crossEntropy(), [1]],
      ['softmax', (p, y) => X.focalLoss()(p, y).mul(2), [1]],
      ['sigmoid', X.binaryCrossEntropy(), [[0, 1]]],
    ];
    test.each(Object.keys(shapes))('%s', async (shape) => {
      for (const [name, loss, y] of losses) {
        const runs = [];
        for (const model of [shapes[shape]([[200, -200]], name), linear([[200, -200]])]) {
          const data = Array(4).fill(batchOf([[1]], y));
          const { metrics } = await trainer(model, { loss }).fit(data, { maxEpochs: 1, val: data });
          runs.push([metrics['train/epoch_loss'], metrics['val/loss'], ...valuesOf(model)]);
        }
        expect(runs[0]).toEqual(near(runs[1]));
        expect(runs[0][0]).toBeGreaterThan(190);
      }
    });

    const pictures = { inputShape: [2, 2, 2], filters: 2, kernelSize: 1 };
    const dense = (activation, options) => L.dense({ units: 2, activation, ...options });
    const steps = { inputShape: [4, 2] };
    const after = (rearrange) => (activation) =>
      inside(tf.sequential({ layers: [dense(activation, steps)] }), rearrange);
    const ends = {
      conv2d: (activation) => L.conv2d({ ...pictures, activation }),
      conv2dTranspose: (activation) => L.conv2dTranspose({ ...pictures, activation }),
      separableConv2d: (activation) => L.separableConv2d({ ...pictures, activation }),
      conv1d: (activation) => L.conv1d({ ...pictures, ...steps, activation }),
      timeDistributed: (activation) => L.timeDistributed({ layer: dense(activation), ...steps }),
      'split and joined': after((p) => tf.concat(tf.split(p, 2, 1).reverse(), 1)),
      'unstacked and stacked': after((p) => tf.stack(tf.unstack(p, 1).reverse(), 1)),
      gathered: after((p) => tf.gather(p, [3, 2, 1, 0], 1)),
    };
    test.each(Object.keys(ends))('%s', async (end) => {
      for (const [name, loss] of [
        ['softmax', X.crossEntropy()],
        ['sigmoid', X.binaryCrossEntropy()],
        ['softmax', X.dice()],
      ]) {
        const runs = [];
        for (const activation of [name, 'linear']) {
          const made = ends[end](activation);
          const model = made.forward ? made : tf.sequential({ layers: [made] });
          for (const weight of X.namedVariables(model).values())
            weight.assign(tf.range(0, weight.size).reshape(weight.shape));
          const shape = [1, ...(model.inputs?.[0].shape.slice(1) ?? [4, 2])];
          const [x, y] = [
            [1, -2, 0, 1, 2, -1, -1, 0],
            [1, 0, 0, 1, 0, 1, 1, 0],
          ].map((data) => ({ data: Float32Array.from(data), shape }));
          await fit(model, { loss }, Array(3).fill({ x, y }));
          runs.push(valuesOf(model));
        }
        expect(runs[0]).toEqual(near(runs[1]));
      }
    });

    test("and so does a teacher's, as the target of klDivergence", async () => {
      const [student, teacher] = [linear([[3, -1]]), linear([[3, -1]], { activation: 'softmax' })];
      const objective = ({ x }) => X.klDivergence({ logTarget: true })(student.apply(x), teacher.apply(x));
      expect((await new X.Trainer({ model: student, objective, ...base() }).validate([one]))['val/loss']).toBeCloseTo(
        0,
        6,
      );
    });

    test('and leaves no tensor behind', () => {
      const model = shapes['a layer in a forward, then another']([[1, 2]], 'softmax');
      const step = X.createTrainStep({ model, optimizer: new X.SGD(), loss: X.crossEntropy(), compile });
      const counts = [1, 2, 3, 4].map(
        (iteration) => (step({ state: { iteration } }, batchOf([[1]], [1])), tf.memory().numTensors),
      );
      expect(counts[3]).toBe(counts[1]);
    });
  });

  describe('probabilities are never read as logits', () => {
    const x = array([
      [
        [1, -2],
        [0, 1],
      ],
    ]);
    const headOf = (activation) => L.dense({ units: 2, activation });
    const train = (name, forward) => {
      const model = forward.layers ? forward : { variables: { net: forward.net }, forward };
      const loss = name === 'softmax' ? X.crossEntropy() : X.binaryCrossEntropy();
      return fit(model, { loss: (p, y) => loss(p, tf.onesLike(X.stopGradient(p)).mul(y)) }, Array(3).fill({ x, y }));
    };
    const y = array([0.5]);
    const layers = (name, ...more) =>
      tf.sequential({ layers: [L.inputLayer({ inputShape: [2, 2] }), headOf(name), ...more] });
    const ops = (name, after) => {
      const net = layers(name);
      return Object.assign((given) => after(net.apply(given), given), { net });
    };
    const wired = (name, merge, other) => {
      const inputs = tf.input({ shape: [2, 2] });
      return tf.model({ inputs, outputs: merge.apply([headOf(name).apply(inputs), headOf(other).apply(inputs)]) });
    };
    const joined = (name, after) => {
      const net = wired(name, L.concatenate(), 'linear');
      return Object.assign((given) => after(net.apply(given)), { net });
    };
    const refused = {
      dropout: (name) => layers(name, L.dropout({ rate: 0.5 })),
      noise: (name) => layers(name, L.gaussianNoise({ stddev: 0.1 })),
      'global pooling': (name) => layers(name, L.globalAveragePooling1d()),
      'a pooling window': (name) => layers(name, L.averagePooling1d({ poolSize: 2 })),
      'a largest value': (name) => layers(name, L.maxPooling1d({ poolSize: 2 })),
      upsampling: (name) => layers(name, L.reshape({ targetShape: [1, 2, 2] }), L.upSampling2d({})),
      'an ensemble of layers': (name) => wired(name, L.average(), name),
      'an ensemble of ops': (name) => ops(name, (p) => p.mul(0.3).add(p.reverse(1).mul(0.7))),
      'a mean': (name) => ops(name, (p) => p.mean(1)),
      'a masked mean': (name) =>
        ops(name, (p, given) =>
          p
            .mul(given.slice([0, 0, 0], [1, 2, 1]))
            .sum(1)
            .div(2),
        ),
      'a choice': (name) => ops(name, (p, given) => tf.where(given.greater(0), p, 0)),
      'a complement': (name) => ops(name, (p) => tf.sub(1, p)),
      'a slice of joined outputs': (name) => joined(name, (both) => both.slice([0, 0, 0], [1, 2, 2])),
      'a split of joined outputs': (name) =>
        joined(name, (both) => tf.split(both.reshape([2, 4]), 2, 1)[0].reshape([1, 2, 2])),
    };
    test.each(Object.keys(refused))('%s is refused', async (how) => {
      for (const name of ['softmax', 'sigmoid'])
        await expect(train(name, refused[how](name))).rejects.toThrow(/cannot recover.*p\.log\(\)/);
    });

    const allowed = {
      'a dense layer': (name) => layers(name, L.dropout({ rate: 0.5 }), headOf('linear')),
      'a batch norm': (name) => layers(name, L.batchNormalization()),
      'a recurrent layer': (name) => layers(name, L.lstm({ units: 2, recurrentActivation: 'sigmoid' })),
      'a gate': (name) => wired(name, L.multiply(), 'linear'),
      swish: () => layers('swish', L.globalAveragePooling1d()),
      'a logarithm': (name) => ops(name, (p) => p.mean(1).log()),
      'attention pooling': (name) => ops(name, (p, given) => p.mean(2, true).mul(given).sum(1)),
      'the logits among joined outputs': (name) => joined(name, (both) => both.slice([0, 0, 2], [1, 2, 2])),
    };
    test.each(Object.keys(allowed))('%s makes logits', async (how) => {
      for (const name of ['softmax', 'sigmoid']) expect((await train(name, allowed[how](name))).status).toBe('success');
    });
  });

  describe('padding behind a mask that was dropped', () => {
    const embedding = () => L.embedding({ inputDim: 3, outputDim: 2, maskZero: true });
    const tags = batchOf([[1, 2, 0]], [[1, 0, 0]]);
    const loss = X.crossEntropy();
    const conv = () => L.conv1d({ name: 'near', filters: 2, kernelSize: 1 });
    const stack = (...more) => tf.sequential({ layers: [embedding(), ...more] });
    const around = (next, call) => {
      const net = stack();
      next.apply(tf.zeros([1, 3, 2]));
      return { variables: { net, next }, forward: (x) => call(net.apply(x), next) };
    };

    test('never counts in the loss', async () => {
      const tagger = () => stack(conv(), L.dense({ units: 2 }));
      await expect(fit(tagger(), { loss }, [tags])).rejects.toThrow('layer near has dropped the mask');
      const scaled = around(L.dense({ units: 2 }), (h, dense) => dense.apply(h.mul(2)));
      await expect(fit(scaled, { loss }, [tags])).rejects.toThrow('a plain op has dropped the mask');
      const weighted = { ...tags, sampleWeight: array([[1, 1, 0]]) };
      expect((await fit(tagger(), { loss }, [weighted])).status).toBe('success');
      expect((await fit(tagger(), { loss: X.crossEntropy({ ignoreIndex: 0 }) }, [tags])).status).toBe('success');
    });

    test.each([
      () => L.lstm({ units: 2, returnSequences: true }),
      () => new X.MultiHeadAttention({ numHeads: 1 }),
      () => L.batchNormalization(),
    ])('never reaches a layer that would leave it out: %#', async (make) => {
      const dropping = around(make(), (h, layer) => layer.apply(h.add(h)));
      await expect(fit(dropping, { loss }, [tags])).rejects.toThrow('a plain op has dropped the mask of its input');
      const passing = around(make(), (h, layer) => layer.apply(h.add(h), { mask: X.maskOf(h) }));
      expect((await fit(passing, { loss }, [tags, tags])).status).toBe('success');
    });

    test("is refused after a layer of the user's", async () => {
      class Twice extends L.Layer {
        static className = 'Twice';
        call = (inputs) => [inputs].flat()[0].mul(2);
      }
      const model = stack(new Twice({ name: 'twice' }), L.globalAveragePooling1d());
      await expect(fit(model, { loss }, [batchOf([[1, 2, 0]], [1])])).rejects.toThrow(/twice .*supportsMasking/);
    });

    test('has one length, in validation too', async () => {
      const run = trainer(stack(conv(), L.globalAveragePooling1d()), { loss });
      await expect(run.test([batchOf([[1, 0]], [1]), batchOf([[1, 0, 0]], [1])])).rejects.toThrow('to 2 and to 3');
    });

    test("an objective leaves out the padding of a mask that is kept, as the Trainer's loss does", async () => {
      const model = stack();
      const objective = ({ x, y }) => loss(model.apply(x), y);
      const data = [tags, batchOf([[2, 0, 0]], [[1, 1, 1]])];
      const [own, stock] = [new X.Trainer({ model, objective, ...base() }), trainer(model, { loss })];
      expect((await own.test(data))['test/loss']).toBeCloseTo((await stock.test(data))['test/loss'], 6);
    });
  });

  describe('metrics read what the loss reads', () => {
    test.each(['linear', 'sigmoid'])('one output with the activation %s', async (activation) => {
      const metrics = { accuracy: new X.Accuracy(), recall: new X.Recall(), error: new X.MeanAbsoluteError() };
      const options = { loss: X.binaryCrossEntropy(), metrics, trainMetrics: { accuracy: new X.Accuracy() } };
      const run = trainer(linear([[1]], { activation }), { ...options, optimizer: new X.SGD({ lr: 0 }) });
      const data = [batchOf([[0.3], [0.1], [-0.2], [-4]], [1, 1, 0, 0])];
      const result = (await run.fit(data, { maxEpochs: 2, val: data })).metrics;
      const error = [0.3, 0.1, 0.2, 4].reduce((sum, z) => sum + 1 / (1 + Math.exp(z)), 0) / 4;
      const names = ['train/accuracy', 'val/accuracy', 'val/recall', 'val/error'];
      expect(names.map((name) => result[name])).toEqual(near([1, 1, 1, error]));
    });

    test('through a function that reshapes the predictions', async () => {
      const loss = (p, y) => X.binaryCrossEntropy()(p.squeeze([1]), y);
      const run = trainer(linear([[1]]), { loss, metrics: { accuracy: new X.Accuracy() } });
      expect((await run.test([batchOf([[0.3], [0.1]], [1, 1])]))['test/accuracy']).toBe(1);
    });

    test('several labels at once', async () => {
      const options = { loss: X.binaryCrossEntropy(), metrics: { accuracy: new X.Accuracy() } };
      expect(
        (await trainer(linear([[0.2, 3, -1]]), options).test([batchOf([[1]], [[1, 1, 1]])]))['test/accuracy'],
      ).toBe(2 / 3);
    });

    test.each([-100, 0])('the ignored label %i, also through a function of the user', async (ignoreIndex) => {
      const counted = X.defineMetric({
        empty: { count: 0 },
        measure: (_p, _t, weights) => ({ count: [...weights.data].reduce((a, b) => a + b) }),
        compute: ({ count }) => count,
      });
      const metrics = { f1: new X.F1Score(), auc: new X.RocAuc(), perplexity: new X.Perplexity(), counted };
      const loss = (p, y) => X.crossEntropy({ ignoreIndex })(p, y.reshape([-1]));
      const data = [batchOf([[1], [-1], [1]], [1, 2, ignoreIndex]), batchOf([[2]], [1])];
      const result = await trainer(linear([[0, 2, -2]]), { loss, metrics }).test(data);
      expect(result['test/perplexity']).toBeCloseTo(Math.exp(result['test/loss']), 5);
      expect([result['test/f1'], result['test/auc'], result['test/counted']]).toEqual([ignoreIndex ? 2 / 3 : 1, 1, 3]);
    });
  });

  describe('the mode', () => {
    const normalizing = () => linear([[1]], {}, L.batchNormalization());
    const hasMoved = (net) => net.layers[1].getWeights()[2].dataSync()[0] !== 0;

    test("is the step's inside a forward, unless a call names it or is predict", async () => {
      const nets = [normalizing(), normalizing(), normalizing()];
      const modes = new Set();
      const forward = (x) => {
        modes.add(X.isTraining());
        return nets[0]
          .apply(x)
          .add(nets[1].apply(x, { training: false }))
          .add(nets[2].predict(x));
      };
      const run = trainer({ variables: nets, forward });
      await run.test([one]);
      expect([nets.map(hasMoved), [...modes]]).toEqual([[false, false, false], [false]]);
      await run.fit([one, one], { maxEpochs: 1 });
      expect([nets.map(hasMoved), [...modes], X.isTraining()]).toEqual([[true, false, false], [false, true], false]);
    });

    test("in an objective is the step's for its own model, and inference for others", async () => {
      const [own, other] = [normalizing(), normalizing()];
      const objective = ({ x }) =>
        own
          .apply(x)
          .sub(X.stopGradient(other.apply(x)))
          .square()
          .mean();
      const run = new X.Trainer({ model: own, objective, ...base() });
      expect((await run.validate([one]))['val/loss']).toBe(0);
      expect(hasMoved(own)).toBe(false);
      await run.fit([one, one], { maxEpochs: 1 });
      expect([own, other].map(hasMoved)).toEqual([true, false]);
    });
  });

  describe('a trainable variable that nothing trains', () => {
    const chain = (first, second) => ({ variables: { first }, forward: (x) => second.apply(first.apply(x)) });

    test('is refused before any update, even if an earlier Trainer has trained it', async () => {
      const [first, second] = [linear([[1]]), linear([[2]], { name: 'forgotten' })];
      await fit(second, {}, [one]);
      await expect(fit(chain(first, second), {}, [one])).rejects.toThrow(/forgotten\/kernel.*variables.*freeze/);
      expect(valuesOf(first)).toEqual([1]);
    });

    test('is refused in a loss, and when it is unfrozen later', async () => {
      const scale = tf.variable(tf.scalar(1), false);
      const run = trainer(linear([[1]]), { loss: (p, y) => p.mul(scale).sub(y).square().mean() });
      run.on(X.Events.ITERATION_COMPLETED({ once: 3 }), () => void (scale.trainable = true));
      await expect(run.fit(Array(5).fill(one), { maxEpochs: 1 })).rejects.toThrow('an unnamed one of shape []');
      expect(run.engine.state.iteration).toBe(4);
    });

    test("is none if it is frozen, or another step's", async () => {
      const [first, second, third] = [linear([[1]]), linear([[2]]), linear([[2]])];
      X.freeze(second);
      X.createTrainStep({ model: third, optimizer: new X.SGD(), loss: X.meanSquaredError() });
      for (const other of [second, third]) expect((await fit(chain(first, other), {}, [one])).status).toBe('success');
    });
  });

  test('a mean that is scaled or weighted does not depend on accumulation', async () => {
    const loss = X.crossEntropy({ ignoreIndex: -100 });
    const rows = (...x) =>
      batchOf(
        x.map((value) => [value]),
        x.map((value) => (value > 1 ? 1 : -100)),
      );
    const weighted = (...x) => ({
      ...batchOf(
        x.map((value) => [value]),
        x.map(() => 1),
      ),
      sampleWeight: array(x),
    });
    const objectiveOf = (model) => ({
      loss: undefined,
      objective: ({ x, y, sampleWeight }) => X.crossEntropy()(model.apply(x), y, sampleWeight),
    });
    for (const [optionsOf, batch] of [
      [() => ({ loss: (p, y) => loss(p, y).mul(0.5).add(1) }), rows],
      [objectiveOf, weighted],
    ]) {
      const runs = [];
      for (const parts of [[batch(1, 2, 3, 4)], [batch(1, 2), batch(3, 4)]]) {
        const model = linear([[1, 0]]);
        await fit(model, { ...optionsOf(model), accumulate: parts.length }, parts);
        runs.push(valuesOf(model));
      }
      expect(runs[1]).toEqual(near(runs[0]));
    }
  });

  test('a scaled sum is refused where it could be added up or averaged', async () => {
    const sum = X.meanSquaredError({ reduction: 'sum' });
    const run = (loss, accumulate) => fit(linear([[1]]), { loss, accumulate }, [one, one]);
    const half = (p, y) => sum(p, y).mul(0.5);
    await expect(run(half, 2)).rejects.toThrow('whether to add it up or to average it');
    await expect(run((p, y) => tf.stack([sum(p, y), sum(p, y)]).sum(), 2)).rejects.toThrow('whether to add it up');
    const learnt = tf.variable(tf.scalar(3), false);
    for (const divisor of [() => 10, () => learnt, (p, y) => y.max().add(3), (p, y) => sum(p, y).add(1)]) {
      await expect(run((p, y) => sum(p, y).div(divisor(p, y)), 2)).rejects.toThrow('whether to add it up');
    }
    const lossOf = async (loss) => (await run(loss, 2)).metrics['train/epoch_loss'];
    expect(await lossOf((p, y) => tf.addN([sum(p, y), sum(p, y)]))).toBe(
      await lossOf((p, y) => sum(p, y).add(sum(p, y))),
    );
    expect((await run(half, 1)).status).toBe('success');
    expect((await run((p, y) => half(p, y).div(p.shape[0]), 2)).status).toBe('success');
  });

  test('a sum that is divided by a count is a mean over what was counted', async () => {
    const sum = X.meanSquaredError({ reduction: 'sum' });
    const counted = (y) => y.greater(0);
    const masked = (p, y) => sum(p.mul(counted(y)), y);
    // The errors at the three targets that count are -1, -2 and -3, at the inputs 1, 2 and 3.
    const [ofCounted, first] = [[14 / 3, 1 + 2.8 / 3], batchOf([[1], [0]], [[2], [0]])];
    const uneven = [first, batchOf([[2], [3]], [[4], [6]])];
    const withEmpty = [batchOf([[5]], [[0]]), batchOf([[1], [2], [3]], [[2], [4], [6]])];
    const sequences = [batchOf([[[1]]], [[[2]]]), batchOf([[[2], [3]]], [[[4], [6]]])];
    for (const [loss, parts] of [
      [(p, y) => masked(p, y).div(counted(y).sum()), uneven],
      [(p, y) => masked(p, y).mul(2).div(counted(y).sum().toFloat().add(1e-8)).div(2), uneven],
      [(p, y) => masked(p, y).div(counted(y).sum().maximum(1)), withEmpty],
      [(p, y) => sum(p, y).div(p.shape[0] * p.shape[1]), sequences],
    ]) {
      for (const asObjective of [false, true]) {
        const w = tf.variable(tf.scalar(1));
        const model = { variables: { w }, forward: (x) => x.mul(w) };
        const task = asObjective ? { objective: ({ x, y }) => loss(model.forward(x), y) } : { loss };
        const run = new X.Trainer({ model, ...task, ...base(), accumulate: 2 });
        const { metrics } = await run.fit(parts, { maxEpochs: 1 });
        expect([metrics['train/epoch_loss'], ...valuesOf(model)]).toEqual(near(ofCounted));
      }
    }
  });

  test('an objective that ignores the sample weights is refused', async () => {
    const model = linear([[1]]);
    const run = new X.Trainer({ model, objective: ({ x }) => model.apply(x).mean(), ...base() });
    await expect(run.test([{ ...one, sampleWeight: array([2]) }])).rejects.toThrow('does not read it');
  });

  test("the cross-entropies of tf.losses take the logits behind a model's last activation", async () => {
    for (const [activation, kernel, y] of [
      ['softmax', [[4, 0]], [[1, 0]]],
      ['sigmoid', [[4]], [[1]]],
    ]) {
      const loss = (p, labels) => tf.losses[`${activation}CrossEntropy`](labels, p);
      const result = await trainer(linear(kernel, { activation }), { loss }).test([batchOf([[1]], y)]);
      expect(result['test/loss']).toBeCloseTo(Math.log1p(Math.exp(-4)), 5);
    }
  });

  test('a sum does not depend on accumulation, beside a regularizer or a mean', async () => {
    const sum = X.meanSquaredError({ reduction: 'sum' });
    const regularized = () => linear([[1]], { kernelRegularizer: tf.regularizers.l2({ l2: 0.5 }) });
    const twice = (net) => ({ variables: { net }, forward: (x) => [net.apply(x), net.apply(x)] });
    const rows = (...x) =>
      batchOf(
        x.map((value) => [value]),
        x.map(() => [0]),
      );
    const both = ({ x, y }) => ({ x, y: [y, y] });
    for (const [make, options, shape, weight] of [
      [() => linear([[1]]), { loss: sum }, (batch) => batch, 1 - 2.8],
      [() => linear([[1]]), { loss: (p, y) => sum(p, y).add(sum(p, y)).asScalar() }, (batch) => batch, 1 - 5.6],
      [regularized, { loss: (p, y) => sum(p, y) }, (batch) => batch, 1 - 2.9],
      [() => twice(regularized()), { loss: [sum, X.meanSquaredError()] }, both, 1 - 2.9 - 2.8 / 3],
    ]) {
      for (const parts of [[rows(1, 2, 3)], [rows(1), rows(2, 3)]]) {
        const model = make();
        await fit(model, { ...options, accumulate: parts.length }, parts.map(shape));
        expect(valuesOf(model)).toEqual(near(weight));
      }
    }
  });

  test.each([1, 2])(
    'with accumulate %i, a weight is decayed only in updates that it has a gradient in',
    async (accumulate) => {
      const [always, once, never] = [linear([[1]]), linear([[1]]), linear([[1]])];
      let calls = 0;
      const forward = (x) => (calls++ === 0 ? once.apply(always.apply(x)) : always.apply(x));
      const options = { optimizer: new X.AdamW({ lr: 0.1, weightDecay: 1 }), accumulate, clipNorm: 9 };
      await fit({ variables: { always, once, never }, forward }, options, Array(6).fill(one));
      expect(valuesOf([once, never])).toEqual(near([0.8, 1]));
    },
  );

  test('each setting comes from the first group that matches and names it', async () => {
    const variables = Object.fromEntries(
      ['a.weight', 'a.bias', 'b.bias'].map((name) => [name, tf.variable(tf.ones([1]))]),
    );
    const model = {
      variables,
      forward: (x) =>
        x
          .mul(0)
          .mul(tf.addN(Object.values(variables)))
          .add(tf.addN(Object.values(variables))),
    };
    const groups = [
      { match: /bias/, weightDecay: 0 },
      { match: /a\./, lr: 0.01 },
    ];
    await fit(model, { optimizer: new X.SGD({ lr: 0.1, weightDecay: 1, groups }) }, [one]);
    expect(valuesOf(model)).toEqual(near([1 - 0.01 * 7, 1 - 0.01 * 6, 1 - 0.1 * 6]));
  });

  test("a group's match is asked on every step", async () => {
    const model = linear([[1]]);
    const run = trainer(model, { optimizer: new X.SGD({ lr: 0.1, groups: [{ match: () => isWarming, lr: 0 }] }) });
    run.on(X.Events.ITERATION_COMPLETED, ({ state }) => void (isWarming = state.iteration < 4));
    await run.fit(Array(6).fill(one), { maxEpochs: 1 });
    isWarming = true;
    expect(valuesOf(model)).toEqual(near(0.8 ** 2));
  });

  test('inputs may be nested records, and a contrastive loss is refused where it would miss negatives', async () => {
    const net = linear([
      [1, 0],
      [0.5, 1],
    ]);
    const samples = [
      [1, 0],
      [0, 1],
    ].map((ids) => ({ x: { query: { ids }, passage: { ids } }, y: [0, 0] }));
    const data = new X.DataLoader(samples);
    const model = { variables: { net }, forward: (x) => net.apply(x.query.ids).sub(net.apply(x.passage.ids)) };
    expect((await fit(model, {}, data)).metrics['train/epoch_loss']).toBe(0);
    const loss = X.contrastiveLoss({ temperature: 1 });
    const objective = ({ x }) => loss(net.apply(x.query.ids), net.apply(x.passage.ids));
    const run = new X.Trainer({ model: net, objective, ...base() });
    const before = (await run.validate(data))['val/loss'];
    expect((await run.fit(data, { maxEpochs: 5, val: data })).metrics['val/loss']).toBeLessThan(before);
    const accumulating = new X.Trainer({ model: net, objective, ...base(), accumulate: 2 });
    await expect(accumulating.fit(data, { maxEpochs: 1 })).rejects.toThrow('negatives from the whole batch');
  });
});

let isWarming = true;
const trainer = (model, options) =>
  new X.Trainer({ model, loss: X.meanSquaredError(), optimizer: new X.SGD({ lr: 0.1 }), progress: false, ...options });

test.each([
  [X.oneCycleLR({ maxLr: 0.1, totalSteps: 20 }), undefined, 20],
  [X.cyclicLR({ baseLr: 0.01, maxLr: 0.1, stepSizeUp: 30 }), undefined, 20],
  [
    X.chainedScheduler({
      schedulers: [X.warmupCosineSchedule({ warmupSteps: 2, tTotal: 25 }), X.exponentialLR({ gamma: 0.9 })],
    }),
    undefined,
    20,
  ],
  [X.warmupCosineSchedule({ warmupSteps: 1, tTotal: 4 }), 'epoch', 2],
  [X.stepLR({ stepSize: 1 }), undefined, 2],
])(
  'a schedule moves by what its options count, unless scheduleBy says otherwise: %#',
  async (schedule, scheduleBy, steps) => {
    const optimizer = new X.SGD({ lr: 0.1 });
    await trainer(linear([[1]]), { optimizer, schedule, scheduleBy }).fit(Array(10).fill(one), { maxEpochs: 2 });
    expect(optimizer.lr).toBe(schedule(steps, 0.1));
  },
);

test("a loop of the user's own takes the loss from the logits too", () => {
  const [model, x, y] = [linear([[4, 0]], { activation: 'softmax' }), tf.tensor([[1]]), tf.tensor([0])];
  const loss = () => X.crossEntropy()(model.apply(x), y);
  for (const value of [tf.variableGrads(loss).value, X.compile(loss, { strict: true })()])
    expect(value.arraySync()).toBeCloseTo(Math.log1p(Math.exp(-4)), 5);
});

test.each(['Mean', 'MeanAbsoluteError', 'MeanSquaredError', 'RootMeanSquaredError', 'R2Score', 'Profiler'])(
  '%s has no options, and says so',
  (name) => expect(() => new X[name]({ squared: false })).toThrow(`${name} has no option "squared"`),
);

describe('a resume', () => {
  async function run(dir, maxEpochs, { isFrozen = true, change = X.unfreeze } = {}) {
    await X.useRuntime({ device: 'cpu', threads: 1, seed: 0 });
    const [base, head] = [linear([[0.5]], {}, L.batchNormalization({ momentum: 0.5 })), linear([[0.5]])];
    if (isFrozen) X.freeze(base);
    const model = { variables: { base, head }, forward: (x) => head.apply(base.apply(x)) };
    const training = trainer(model, { checkpoint: { dir, resume: true } });
    training.on(X.Events.EPOCH_COMPLETED({ once: 1 }), () => change(base));
    await training.fit([batchOf([[1], [3]], [[1], [0]])], { maxEpochs });
    return { values: valuesOf(model), isTrainable: base.layers[1].trainable };
  }

  test.each([{}, { isFrozen: false, change: X.freeze }])(
    'repeats what a handler has frozen or unfrozen: %#',
    async (options) => {
      const dir = scratchDir();
      for (const epochs of [2, 3]) await run(dir, epochs, options);
      expect(await run(dir, 4, options)).toEqual(await run(scratchDir(), 4, options));
    },
  );

  test('follows a program that now freezes otherwise', async () => {
    const dir = scratchDir();
    await run(dir, 2, { change() {} });
    expect((await run(dir, 3, { isFrozen: false })).isTrainable).toBe(true);
  });
});

test('a second fit after an Ema goes on from the raw weights, unless the model has been given others', async () => {
  async function run(epochs, between) {
    const model = linear([[1]]);
    const training = trainer(model, { ema: new X.Ema(model, { decay: 0.5 }) });
    for (const maxEpochs of epochs) {
      await training.fit(data, { maxEpochs });
      if (maxEpochs === 1) between?.(model);
    }
    return valuesOf(model);
  }
  const data = [one];
  expect(await run([1, 2, 2, 3])).toEqual(await run([3]));
  expect(await run([1, 2], (model) => model.setWeights([tf.tensor([[5]])]))).toEqual(near((0.9 + 4) / 2));
});

test("predict needs no loss, and gives a row for each sample in the samples' order", async () => {
  const lengths = [5, 1, 4, 2, 3];
  const samples = lengths.map((length, i) => ({ x: new Float32Array(length).fill(i) }));
  const run = new X.Trainer({ model: { variables: {}, forward: (x) => x.max(1) }, progress: false });
  for (const options of [{ sampler: X.bucketSampler(lengths, { batchSize: 2 }) }, { shuffle: true, dropLast: true }]) {
    const { data } = await run.predict(
      new X.DataLoader(samples, { batchSize: 2, collate: X.padCollate(), ...options }),
    );
    expect([...data]).toEqual([0, 1, 2, 3, 4]);
  }
  await expect(run.fit([one], { maxEpochs: 1 })).rejects.toThrow('needs a loss');
});

test('validation copies predictions only for a metric or a handler, and reuses only batches that nobody saw', async () => {
  const run = trainer(linear([[1]]));
  const data = new X.DataLoader(X.inMemory({ x: array([[1], [2], [3]]), y: array([[0], [0], [0]]) }), { batchSize: 1 });
  expect((await run.validate(data))['val/loss']).toBeCloseTo(14 / 3, 5);
  expect(run.evaluator.state.output).toEqual({ loss: 9, weight: 1 });
  const kept = [];
  run.evaluator.on(X.Events.ITERATION_COMPLETED, ({ state }) => kept.push(state.batch.x, state.output.predictions));
  await run.validate(data);
  expect(kept.map(({ data }) => data[0])).toEqual([1, 1, 2, 2, 3, 3]);
  expect([...(await run.predict(data)).data]).toEqual([1, 2, 3]);
});
