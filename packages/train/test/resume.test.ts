import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createTrainStep, CsvLogger, DataLoader, Adam, Ema, Events, getRuntime, linearLR } from '@x/train';
import { readCheckpoint, Trainer } from '@x/train';
import { expect, test, vi } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { points, Points, toy, weightsOf } from './toy.ts';

const saving = (dir, everyEpochs) => ({
  loggers: [new CsvLogger({ dir })],
  checkpoint: { dir: join(dir, 'checkpoints'), everyIterations: 1, everyEpochs, keepLast: Infinity, resume: true },
});
const logOf = (dir) => readFileSync(join(dir, 'logs/version_0/metrics.csv'), 'utf8');

/** Goes back to each checkpoint of a whole run, as a kill would, and expects the same end. Gives how many there were. */
async function expectExactResumes(run) {
  const whole = scratchDir();
  const expected = await run(whole);
  const files = readdirSync(join(whole, 'checkpoints')).sort();
  for (const [index, file] of files.entries()) {
    const dir = scratchDir();
    cpSync(whole, dir, { recursive: true });
    for (const later of files.slice(index + 1)) rmSync(join(dir, 'checkpoints', later));
    expect(await run(dir), file).toEqual(expected);
    expect(logOf(dir), file).toBe(logOf(whole));
  }
  return files.length;
}

test('with dropout, batch norm, shuffling, a schedule, accumulation and EMA, every checkpoint resumes exactly', async () => {
  const count = await expectExactResumes(async (dir) => {
    const parts = await toy({ noisy: true });
    const trainer = new Trainer({
      ...parts,
      ...saving(dir),
      compile: { strict: true },
      accumulate: 2,
      ema: new Ema(parts.model, { decay: 0.5 }),
      schedule: linearLR({ startFactor: 0.1, totalIters: 5 }),
      scheduleBy: 'step',
      validateEvery: { iterations: 4 },
    });
    const result = await trainer.fit(new Points({ batchSize: 8 }), { maxEpochs: 2 });
    expect(trainer.isCompiled).toBe(true);
    return [result, weightsOf(parts.model)];
  });
  expect(count).toBe(1 + 6);
});

const batches = [...new DataLoader(points(10), { batchSize: 4 })];
const samples = function* () {
  for (let i = 0; i < 10; i++) yield points(10).get(i);
};

test.each([
  ['an array', () => batches, undefined],
  ['an array whose passes are not the epochs', () => batches, 2],
  ['an iterable with no length', () => ({ [Symbol.iterator]: () => batches.values() }), undefined],
  ['a stream', () => new DataLoader({ [Symbol.iterator]: samples }, { batchSize: 4, shuffleBuffer: 4 }), undefined],
])('%s resumes exactly', async (_, makeData, epochLength) => {
  // A save at an epoch's end replaces the one at its last iteration.
  for (const everyEpochs of [undefined, 1])
    await expectExactResumes(async (dir) => {
      const parts = await toy();
      const schedule = linearLR({ startFactor: 0.1, totalIters: 5 });
      const trainer = new Trainer({
        ...parts,
        ...saving(dir, everyEpochs),
        accumulate: 2,
        schedule,
        scheduleBy: 'step',
      });
      return [await trainer.fit(makeData(), { maxEpochs: 2, epochLength }), weightsOf(parts.model)];
    });
});

test('plateau and early stopping resume exactly, and a stopped run stays stopped', async () => {
  vi.spyOn(console, 'info').mockImplementation(() => {});
  await expectExactResumes(async (dir) => {
    const parts = await toy();
    const trainer = new Trainer({
      ...parts,
      ...saving(dir, 1),
      plateau: { monitor: 'val/loss', patience: 0, threshold: 0.99 },
      earlyStopping: { monitor: 'val/loss', patience: 2, minDelta: 10, restoreBest: true },
    });
    const result = await trainer.fit(new Points({ batchSize: 9 }), { maxEpochs: 9 });
    expect(result).toMatchObject({ status: 'success', stopReason: 'early-stopping', epoch: 3 });
    return [result, weightsOf(parts.model)];
  });
});

test('a GAN with two optimizers trains compiled, and resumes exactly', async () => {
  await expectExactResumes(async (dir) => {
    await toy();
    const { tf } = getRuntime();
    const dense = (units) => tf.sequential({ layers: [tf.layers.dense({ units, inputShape: [3] })] });
    const [generator, discriminator] = [dense(3), dense(1)];
    const score = (x) => discriminator.apply(x);
    const fake = (like) => generator.apply(tf.randomNormal(like.shape));
    const judge = createTrainStep({
      model: discriminator,
      optimizer: new Adam({ lr: 0.05 }),
      objective: ({ x }) => tf.add(tf.softplus(tf.neg(score(x))), tf.softplus(score(fake(x)))).mean(),
    });
    const forge = createTrainStep({
      model: generator,
      optimizer: new Adam({ lr: 0.02 }),
      objective: ({ x }) => tf.softplus(tf.neg(score(fake(x)))).mean(),
    });
    const before = [weightsOf(generator), weightsOf(discriminator)];
    const trainer = new Trainer({
      ...saving(dir),
      progress: false,
      model: { generator, discriminator },
      state: { judge, forge },
      step: (engine, batch) => ({ judge: judge(engine, batch).loss, loss: forge(engine, batch).loss }),
    });
    await trainer.fit(new Points({ batchSize: 6 }), { maxEpochs: 1 });
    expect(trainer.isCompiled).toBe(true);
    expect(logOf(dir)).toMatch(/^step,train\/judge,train\/loss/);
    expect(weightsOf(generator)).not.toEqual(before[0]);
    expect(weightsOf(discriminator)).not.toEqual(before[1]);
    return weightsOf({ generator, discriminator });
  });
});

test('a run that dies in its first validation resumes into the same log, and a finished one trains no more', async () => {
  async function run(dir, prepare = () => {}) {
    const parts = await toy({ noisy: true });
    const checkpoint = { dir: join(dir, 'checkpoints'), resume: true };
    const trainer = new Trainer({ ...parts, ...saving(dir), checkpoint });
    prepare(trainer);
    await trainer.fit(new Points(), { maxEpochs: 2 });
    return [await trainer.test(new Points()), weightsOf(parts.model), logOf(dir), readdirSync(join(dir, 'logs'))];
  }
  const die = () => Promise.reject(new Error('dead'));
  const [expected, dir] = [await run(scratchDir()), scratchDir()];
  await expect(run(dir, ({ evaluator }) => evaluator.on(Events.ITERATION_COMPLETED, die))).rejects.toThrow('dead');
  expect(await run(dir)).toEqual(expected);
  expect(await run(dir, (trainer) => trainer.on(Events.ITERATION_STARTED, die))).toEqual(expected);
});

test.each([
  ['abort-signal', new Points()],
  ['abort-signal', batches],
  ['interrupt', new Points().trainDataloader()],
])('a Trainer that was stopped inside an epoch goes on exactly (%s, %#)', async (stopReason, data) => {
  const [whole, parts] = [await toy({ noisy: true }), await toy({ noisy: true })];
  const earlyStopping = { monitor: 'train/epoch_loss', patience: 9, restoreBest: true };
  const expected = await new Trainer({ ...whole, earlyStopping }).fit(data, { maxEpochs: 2 });
  if (data instanceof DataLoader) data.loadStateDict({ epoch: 0, batch: 0 });

  const [trainer, controller] = [new Trainer({ ...parts, earlyStopping }), new AbortController()];
  const stop = (engine) => (stopReason === 'interrupt' ? engine.interrupt() : controller.abort());
  trainer.on(Events.ITERATION_COMPLETED({ once: 4 }), stop);
  const stopped = await trainer.fit(data, { maxEpochs: 2, signal: controller.signal });
  expect(stopped).toMatchObject({ status: 'aborted', stopReason, iteration: 4 });
  expect(await trainer.fit(data, { maxEpochs: 2 })).toEqual(expected);
  expect(weightsOf(parts.model)).toEqual(weightsOf(whole.model));
});

test("a DataModule's state comes back before its loaders are used", async () => {
  class Scaled extends Points {
    batchSize = 9;
    trainDataloader() {
      return new DataLoader(points(18), { batchSize: this.batchSize });
    }
    stateDict() {
      return { batchSize: this.batchSize };
    }
    loadStateDict({ batchSize }) {
      this.batchSize = batchSize;
    }
  }
  const checkpoint = { dir: scratchDir(), resume: true };
  await new Trainer({ ...(await toy()), checkpoint }).fit(new Scaled(), { maxEpochs: 1 });
  const trainer = new Trainer({ ...(await toy()), checkpoint });
  const rows = [];
  trainer.on(Events.ITERATION_COMPLETED, ({ state }) => rows.push(state.output.weight));
  await trainer.fit(Object.assign(new Scaled(), { batchSize: 2 }), { maxEpochs: 2 });
  expect(rows).toEqual([9, 9]);
});

test('a part that the saved run lacks is refused, unless it is skipped', async () => {
  const dir = scratchDir();
  const fit = async (maxEpochs, resume, earlyStopping) =>
    new Trainer({ ...(await toy()), checkpoint: { dir, resume }, earlyStopping }).fit(batches, { maxEpochs });
  const added = { monitor: 'train/epoch_loss', patience: 9 };
  await fit(1, false);
  await expect(fit(2, false)).rejects.toThrow('checkpoints of another run');
  await expect(fit(2, true, added)).rejects.toThrow('no state for: earlyStopping');
  expect(await fit(2, { skip: ['earlyStopping'] }, added)).toMatchObject({ iteration: 6 });
});

test('the length of an epoch may change between epochs, but not inside one', async () => {
  const checkpoint = { dir: scratchDir(), resume: true };
  const fit = async (data, maxEpochs, timeLimit) =>
    new Trainer({ ...(await toy()), checkpoint, timeLimit }).fit(data, { maxEpochs });
  await fit(batches, 1);
  expect(await fit(batches.slice(1), 2)).toMatchObject({ iteration: 3 + 2 });
  await expect(fit(batches, 1)).rejects.toThrow('has reached epoch 2');
  await fit(batches, 3, { seconds: 1e-9 });
  await expect(fit(batches.slice(1), 3)).rejects.toThrow('inside an epoch of 3 batches');
});

test('a step and a loader may fetch their state before it is saved', async () => {
  const fetching = (part) => {
    let state = 'stale';
    const beforeStateDict = async () => (state = await Promise.resolve('fetched'));
    return Object.assign(part, { beforeStateDict, stateDict: () => state, loadStateDict() {} });
  };
  const [dir, { model }] = [scratchDir(), await toy()];
  const trainer = new Trainer({ model, step: fetching(() => ({ loss: 1 })), progress: false, checkpoint: { dir } });
  await trainer.fit(fetching([1, 2]), { maxEpochs: 1 });
  expect((await readCheckpoint(dir)).state).toMatchObject({ step: { own: 'fetched' }, data: { loaders: ['fetched'] } });
});
