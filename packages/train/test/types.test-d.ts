import { Accuracy, Adam, ConfusionMatrix, createTrainStep, crossEntropy, DataLoader, DataModule } from '@x/train';
import { Events, inMemory, Trainer, TrainerEvents, useRuntime } from '@x/train';
import type { NdArray, SupervisedBatch, Tensor, TrainOutput } from '@x/train';
import { expectTypeOf, test } from 'vitest';

const { tf } = await useRuntime();
const parts = { model: tf.sequential(), optimizer: new Adam(), loss: crossEntropy() };
const loader = new DataLoader(inMemory({ x: new Float32Array(), y: new Int32Array() }));

test('results are typed by the metrics', async () => {
  const trainer = new Trainer({ ...parts, metrics: { accuracy: new Accuracy(), confusion: new ConfusionMatrix() } });
  const results = await trainer.test(new DataModule());
  expectTypeOf(results['test/loss']).toEqualTypeOf<number>();
  expectTypeOf(results['test/accuracy']).toEqualTypeOf<number>();
  expectTypeOf(results['test/confusion']).toEqualTypeOf<number[][]>();
  expectTypeOf(results['test/1/accuracy']).toEqualTypeOf<number | undefined>();
  // @ts-expect-error There is no such metric.
  void results['test/acc'];
  const { metrics } = await trainer.fit(loader, { maxEpochs: 1, val: [loader, loader] });
  expectTypeOf(metrics['val/accuracy']).toEqualTypeOf<number | undefined>();
  expectTypeOf(await trainer.predict([{ x: new Float32Array() }])).toEqualTypeOf<NdArray>();
});

test('handlers see the batch and the output', () => {
  const trainer = new Trainer({ ...parts, progress: { metrics: ({ output }) => ({ norm: output?.gradNorm }) } });
  trainer.on(Events.ITERATION_COMPLETED({ every: 2 }), ({ state }) => {
    expectTypeOf(state.output.updated).toEqualTypeOf<TrainOutput['updated']>();
    expectTypeOf(state.batch).toExtend<SupervisedBatch>();
  });
  trainer.on(TrainerEvents.VALIDATION_COMPLETED, (_, results) => expectTypeOf(results['val/loss']).toBeUnknown());
});

test('a step of your own decides both', async () => {
  const trainer = new Trainer({ model: parts.model, step: (_, batch: string) => ({ loss: 0, size: batch.length }) });
  trainer.on(Events.ITERATION_COMPLETED, ({ state }) => expectTypeOf(state.output.size).toEqualTypeOf<number>());
  await trainer.fit(['a'], { maxEpochs: 1 });
  // @ts-expect-error The step takes strings.
  await trainer.fit([1], { maxEpochs: 1 });

  const step = createTrainStep<{ z: NdArray }>({ ...parts, objective: ({ z }) => z.mean() });
  await new Trainer({ model: parts.model, step }).fit([{ z: { data: new Float32Array(), shape: [0] } }], {
    maxEpochs: 1,
  });
});

test('misuse does not compile', async () => {
  // @ts-expect-error There is no model.
  new Trainer({ optimizer: parts.optimizer, loss: parts.loss });
  // @ts-expect-error A step of your own has its own loss.
  new Trainer({ ...parts, step: () => ({ loss: 0 }) });
  // @ts-expect-error A step must give its loss.
  new Trainer({ model: parts.model, step: () => ({ cost: 0 }) });
  // @ts-expect-error One interval at most.
  new Trainer({ ...parts, validateEvery: { epochs: 1, iterations: 1 } });
  // @ts-expect-error A metric is an instance.
  new Trainer({ ...parts, metrics: { accuracy: Accuracy } });
  // @ts-expect-error The option is misspelt.
  new Trainer({ ...parts, checkpoints: { dir: 'a' } });
  // @ts-expect-error maxEpochs is needed.
  await new Trainer(parts).fit(loader, {});
  // @ts-expect-error The batches have no targets.
  await new Trainer(parts).fit([{ x: new Float32Array() }], { maxEpochs: 1 });
});

test('several outputs are typed by their losses', async () => {
  const loss = { kind: crossEntropy(), price: crossEntropy({ reduction: 'none' }) };
  const trainer = new Trainer({
    ...parts,
    loss,
    lossWeights: { price: 2 },
    metrics: { kind: { accuracy: new Accuracy() } },
  });
  const column = new Float32Array();
  const named = new DataLoader(inMemory({ x: { a: column }, y: { kind: new BigInt64Array() }, sampleWeight: column }));
  const { metrics } = await trainer.fit(named, { maxEpochs: 1 });
  expectTypeOf(metrics['val/price/loss']).toEqualTypeOf<number | undefined>();
  expectTypeOf((await trainer.test(named))['test/kind/accuracy']).toEqualTypeOf<number>();
  expectTypeOf(await trainer.predict(named)).toEqualTypeOf<{ kind: NdArray; price: NdArray }>();

  const forward = ({ a }: { a: Tensor }) => ({ kind: a, price: a });
  new Trainer({ ...parts, loss, model: { variables: [], forward } });
  new Trainer({ ...parts, loss: (p, y) => p.sub(y).mean(), model: { variables: [], forward: (x) => x.neg() } });
});
