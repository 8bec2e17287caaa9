import { Accuracy, Adam, createEvalStep, createStep, createTrainStep, crossEntropy, DataLoader } from '@x/train';
import { inMemory, logValue, MeanAbsoluteError, meanSquaredError, SGD, Trainer, useRuntime } from '@x/train';
import { describe, expect, test } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { make, Points, Recorder, weightsOf } from './toy.ts';
import { recorded, twoHeads } from './two-heads.ts';

const nearly = (values) => values.map((value) => expect.closeTo(value, 4));
const quiet = { progress: false, compile: { strict: true } };

async function fit(recording, options = {}, { batchSize = 8, ...limits } = {}) {
  const [{ data, ...parts }, log] = [await twoHeads(recording), new Recorder()];
  const trainer = new Trainer({ ...parts, ...quiet, loggers: [log], ...options });
  const result = await trainer.fit(new DataLoader(data, { batchSize }), { maxEpochs: 4, ...limits });
  return { trainer, data, log, result, weights: weightsOf(parts.model) };
}

describe.each(recorded)('two named inputs and two weighted outputs: $name', (recording) => {
  test.each([true, false])("the losses are PyTorch's, step by step (compile %s)", async (compile) => {
    const { log } = await fit(recording, compile ? {} : { compile });
    expect(log.column('train/loss')).toEqual(nearly(recording.expected.loss));
    expect(log.column('train/kind/loss')).toEqual(nearly(recording.expected.kind));
    expect(log.column('train/price/loss')).toEqual(nearly(recording.expected.price));
  });

  test('accumulation gives the update of the whole batch, and resumes with gradients pending', async () => {
    const [whole, parts] = [await fit(recording), await fit(recording, { accumulate: 2 }, { batchSize: 4 })];
    expect(parts.weights).toEqual(nearly(whole.weights));
    const options = { accumulate: 2, checkpoint: { dir: scratchDir(), resume: true } };
    await fit(recording, options, { batchSize: 4, signal: AbortSignal.abort() });
    expect((await fit(recording, options, { batchSize: 4 })).weights).toEqual(parts.weights);
  });
});

test('each output has its loss, metrics and predictions, whatever the size of a batch', async () => {
  const metrics = { kind: { accuracy: new Accuracy() }, price: { error: new MeanAbsoluteError() } };
  const { trainer, data } = await fit(recorded[2], { metrics }, { maxEpochs: 1 });
  const results = await trainer.test(new DataLoader(data, { batchSize: 24 }));
  const inParts = await trainer.test(new DataLoader(data, { batchSize: 5 }));
  expect(Object.values(inParts)).toEqual(nearly(Object.values(results)));
  expect(results['test/loss']).toBeCloseTo(results['test/kind/loss'] + 0.3 * results['test/price/loss']);

  const { kind, price } = await trainer.predict(new DataLoader(data, { batchSize: 5 }));
  expect([kind.shape, price.shape]).toEqual([
    [24, 3],
    [24, 1],
  ]);
  const { y, sampleWeight } = (await new DataLoader(data, { batchSize: 24 })[Symbol.asyncIterator]().next()).value;
  const errors = [...price.data]
    .map((value, row) => Math.abs(value - y.price.data[row]))
    .filter((_, row) => sampleWeight.price.data[row]);
  expect(results['test/price/error']).toBeCloseTo(errors.reduce((a, b) => a + b) / errors.length);
});

test('by position it trains as by name, and a plain function may give a record', async () => {
  const { model, data, loss } = await twoHeads(recorded[0]);
  const batches = (await Array.fromAsync(new DataLoader(data, { batchSize: 8 }))).map(({ x, y }) => ({
    x: [x.photo, x.facts],
    y: [y.kind, y.price],
  }));
  const log = new Recorder();
  const trainer = new Trainer({
    ...quiet,
    model,
    optimizer: new Adam({ lr: 0.05 }),
    loss: [loss.kind, loss.price],
    lossWeights: [1, 0.3],
    loggers: [log],
  });
  await trainer.fit(batches, { maxEpochs: 4 });
  expect(log.column('train/price/loss')).toEqual(nearly(recorded[0].expected.price));
  expect((await trainer.predict(batches)).map(({ shape }) => shape)).toEqual([
    [24, 3],
    [24, 1],
  ]);

  const inner = (await twoHeads(recorded[0])).model;
  function forward({ photo, facts }) {
    const [kind, price] = inner.apply([photo, facts]);
    return { price, kind };
  }
  const plain = await fit(recorded[0], { model: { variables: inner, forward } });
  expect(plain.log.column('train/loss')).toEqual(nearly(recorded[0].expected.loss));
});

test.each([
  [
    { loss: { kind: crossEntropy(), prize: meanSquaredError() }, lossWeights: {} },
    'loss.prize is for no output. Did you mean "price"?',
  ],
  [{ loss: [crossEntropy()] }, 'loss must have an entry for each output, but has 1'],
  [{ loss: { kind: crossEntropy() } }, 'lossWeights.price, but no loss.price'],
  [{ loss: crossEntropy() }, 'lossWeights needs a loss for each output'],
  [{ loss: crossEntropy(), lossWeights: undefined }, 'give each a loss'],
  [{ lossWeights: { kind: NaN } }, 'finite number'],
])('a mistake in the outputs is refused: %#', (options, message) =>
  expect(fit(recorded[0], options)).rejects.toThrow(message),
);

describe('sampleWeight', () => {
  const x = { data: Float32Array.of(1, 2, 3, 4), shape: [4, 1] };
  const ofSample = (p, y) => p.reshape([-1]).sub(y).square();
  test.each([
    ['ours', meanSquaredError()],
    ['ours, unreduced', meanSquaredError({ reduction: 'none' })],
    ['a loss for each sample', ofSample],
    ['a weighted loss for each sample', (p, y, w) => ofSample(p, y).mul(w ?? 1)],
    ['a weighted mean', (p, y, w) => ofSample(p, y).mul(w).sum().div(w.sum())],
  ])('is sum(w × loss) / sum(w) over batches and accumulation: %s', async (_, loss) => {
    const { tf } = await useRuntime({ device: 'cpu', threads: 1 });
    const model = tf.sequential({
      layers: [tf.layers.dense({ units: 1, inputShape: [1], useBias: false, kernelInitializer: 'ones' })],
    });
    const data = inMemory({ x, y: new BigInt64Array(4), sampleWeight: Float32Array.of(1, 0, 2, 5) });
    const trainer = new Trainer({ ...quiet, model, loss, optimizer: new SGD({ lr: 0.01 }), accumulate: 2 });
    const loader = new DataLoader(data, { batchSize: 2 });
    expect((await trainer.test(loader))['test/loss']).toBeCloseTo(99 / 8);
    await trainer.fit(loader, { maxEpochs: 1 });
    expect(weightsOf(model)).toEqual(nearly([1 - (0.01 * 2 * 99) / 8]));
  });
});

describe('logValue', () => {
  const loss = (p, y) => {
    logValue('rows', y.shape[0]);
    for (const factor of [1, 3]) logValue('label', y.toFloat().mean().mul(factor));
    return crossEntropy()(p, y);
  };

  test.each([true, false])('is logged for each step, and as a mean (compile %s)', async (compile) => {
    const { tf } = await useRuntime({ device: 'cpu', threads: 1 });
    const { trainer, log } = await make({ loss, compile: compile && { strict: true } });
    await trainer.fit(new Points(), { maxEpochs: 1 });
    const live = tf.memory().numTensors;
    await trainer.fit(new Points(), { maxEpochs: 2 });
    expect(tf.memory().numTensors).toBe(live);
    expect(log.column('train/rows').slice(0, 5)).toEqual([4, 4, 4, 4, 2]);
    expect(log.column('val/rows')).toEqual([4, 4]);
    const labels = (await Array.fromAsync(new Points().testDataloader())).flatMap(({ y }) => [...y.data]);
    expect((await trainer.test(new Points()))['test/label']).toBeCloseTo((2 * labels.reduce((a, b) => a + b)) / 9);
  });

  test('is logged from the steps that a step of your own calls', async () => {
    const { trainer, log } = await make(({ model, optimizer }) => {
      const [train, other] = [createTrainStep({ model, optimizer, loss }), createStep(() => logValue('other', 7))];
      const step = (engine, batch) => (other(engine, batch), { loss: train(engine, batch).loss });
      return { step, loss: undefined, evalStep: createEvalStep({ model, loss }) };
    });
    await trainer.fit(new Points(), { maxSteps: 1 });
    expect(log.rows[0]).toMatchObject({ 'train/rows': 4, 'train/other': 7 });
  });

  test('refuses what is no scalar', async () => {
    const { tf } = await useRuntime({ device: 'cpu', threads: 1 });
    expect(() => logValue('all', tf.ones([2]))).toThrow('Take its mean');
  });
});
