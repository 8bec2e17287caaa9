import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Accuracy, ConfusionMatrix, DataLoader, Ema, Events, getRuntime, readCheckpoint, saveModel } from '@x/train';
import { stepLR, toTensors, Trainer, TrainerEvents, useRuntime } from '@x/train';
import { describe, expect, test, vi } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { typicalGrowth } from '../../tfjs-backend/test/support.ts';
import { make, points, Points, toy, weightsOf } from './toy.ts';

vi.spyOn(console, 'info').mockImplementation(() => {});
const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});

describe('fit', () => {
  test('learns, logs every step and epoch, and leaves no tensor behind', async () => {
    const { trainer, log } = await make({ hyperparams: { note: 'a' } });
    const counts = [];
    trainer.on(Events.EPOCH_COMPLETED, () => counts.push(getRuntime().tf.memory().numTensors));
    const result = await trainer.fit(new Points(), { maxEpochs: 6 });
    expect(result).toMatchObject({ status: 'success', stopReason: undefined, epoch: 6, iteration: 30 });
    expect(log.column('train/loss', 'step')).toEqual(Array.from({ length: 30 }, (_, i) => i + 1));
    const [losses, means] = [log.column('train/loss'), log.column('train/epoch_loss')];
    expect(means[0]).toBeCloseTo((4 * (losses[0] + losses[1] + losses[2] + losses[3]) + 2 * losses[4]) / 18, 10);
    expect(means.at(-1)).toBeLessThan(means[0] / 3);
    expect(result.metrics['val/accuracy']).toBe(log.column('val/accuracy').at(-1));
    expect(log.hyperparams).toEqual({ batchSize: 4, note: 'a' });
    expect(log.statuses).toEqual(['success']);
    expect(new Set(counts).size).toBe(1);
  });

  test.each([
    [{ epochs: 2 }, [10]],
    [{ iterations: 4 }, [4, 8, 12]],
  ])('validates every %o', async (validateEvery, steps) => {
    const { trainer, log } = await make({ validateEvery, logEvery: 7 });
    await trainer.fit(new Points(), { maxEpochs: 3 });
    expect(log.column('val/loss', 'step')).toEqual(steps);
    expect(log.column('train/loss', 'step')).toEqual([7, 14]);
  });

  test.each([
    ['epoch', [1, 1, 1, 1, 1, 2, 2, 2, 2, 2]],
    ['step', [1, 1, 2, 2, 4, 8, 8, 16, 16, 32]],
  ])('moves a schedule by %s', async (scheduleBy, divisors) => {
    const { trainer, log } = await make({ schedule: stepLR({ stepSize: 1, gamma: 0.5 }), scheduleBy, accumulate: 2 });
    await trainer.fit(new Points(), { maxEpochs: 2 });
    expect(log.column('lr')).toEqual(divisors.map((divisor) => 0.1 / divisor));
  });

  test('schedules a stock optimizer', async () => {
    const { trainer, model } = await make(() => ({
      optimizer: getRuntime().tf.train.sgd(0.1),
      schedule: (epoch, rate) => (epoch === 1 ? 0 : rate),
    }));
    const weights = [];
    trainer.on(Events.EPOCH_COMPLETED, () => weights.push(weightsOf(model)));
    await trainer.fit(new Points(), { maxEpochs: 3 });
    expect(weights[1]).toEqual(weights[0]);
    expect(weights[2]).not.toEqual(weights[1]);
  });

  test('plateau on validation losses of 1, 1, 1 halves the rate after the third', async () => {
    const plateau = { monitor: 'val/loss', patience: 1, factor: 0.5 };
    const { trainer, log } = await make({ plateau, metrics: {}, evalStep: () => ({ loss: 1, weight: 1 }) });
    await trainer.fit(new Points({ batchSize: 18 }), { maxEpochs: 4 });
    expect(log.column('lr')).toEqual([0.1, 0.1, 0.1, 0.05]);
  });

  test('early stopping and checkpoints watch what a handler publishes, and the best weights come back', async () => {
    const monitor = { monitor: 'val/score', mode: 'min' };
    const { trainer, model } = await make({
      earlyStopping: { ...monitor, patience: 2, restoreBest: true },
      checkpoint: { ...monitor, dir: scratchDir() },
    });
    const weights = [];
    trainer.on(TrainerEvents.VALIDATION_COMPLETED, ({ state }) => {
      state.metrics['val/score'] = [0.9, 0.5, 0.6, 0.7][weights.push(weightsOf(model)) - 1];
    });
    expect(await trainer.fit(new Points(), { maxEpochs: 9 })).toMatchObject({ stopReason: 'early-stopping', epoch: 4 });
    expect(weightsOf(model)).toEqual(weights[1]);
    expect(await readCheckpoint(trainer.checkpoint.best[0].file)).toMatchObject({ epoch: 2, score: 0.5 });
  });

  test('validation sees the averages, which stay in the model, and training does not', async () => {
    const plain = await make();
    await plain.trainer.fit(new Points(), { maxEpochs: 2 });
    let ema;
    const { trainer, model, log } = await make(({ model }) => ({ ema: (ema = new Ema(model, { decay: 0.9 })) }));
    const { metrics } = await trainer.fit(new Points(), { maxEpochs: 2 });
    expect(log.column('train/loss')).toEqual(plain.log.column('train/loss'));
    expect(weightsOf(model)).toEqual(weightsOf(ema.variables));
    expect(weightsOf(model)).not.toEqual(weightsOf(plain.model));
    expect((await trainer.validate(new Points()))['val/loss']).toBe(metrics['val/loss']);
  });

  test('a second call trains on to its maxEpochs, as one call would', async () => {
    const [once, twice, data] = [await make(), await make({ checkpoint: { dir: scratchDir() } }), new Points()];
    await once.trainer.fit(data, { maxEpochs: 2 });
    for (const maxEpochs of [1, 2, 2]) await twice.trainer.fit(data, { maxEpochs });
    expect(twice.log.rows).toEqual(once.log.rows);
    expect(warn).toHaveBeenLastCalledWith(expect.stringContaining('larger maxEpochs'));
  });

  test('a second call with other data has epochs of that length', async () => {
    const { trainer } = await make();
    await trainer.fit(new Points(), { maxEpochs: 1 });
    expect(await trainer.fit(new Points({ batchSize: 9 }), { maxEpochs: 2 })).toMatchObject({ iteration: 5 + 2 });
  });

  test("runs a DataModule's hooks once, and frees what its transfer makes", async () => {
    const calls = [];
    class Hooked extends Points {
      prepareData() {
        calls.push('prepareData');
      }
      setup(stage) {
        calls.push(stage);
      }
      transferBatchToDevice(batch) {
        return toTensors(batch);
      }
    }
    const [{ trainer }, data] = [await make(), new Hooked()];
    trainer.on(Events.ITERATION_COMPLETED, ({ state }) => expect(state.batch.x).toBeInstanceOf(getRuntime().tf.Tensor));
    await data.setup('fit');
    await trainer.fit(data, { maxEpochs: 1 });
    const before = getRuntime().tf.memory().numTensors;
    await trainer.fit(data, { maxEpochs: 2 });
    await trainer.test(data);
    expect(getRuntime().tf.memory().numTensors).toBe(before);
    expect(calls).toEqual(['fit', 'prepareData', 'test']);
    expect(data.trainer).toBe(trainer);
  });

  test('dispose leaves only what the caller made', async () => {
    const counts = [];
    for (let round = 0; round < 2; round++) {
      const { trainer, model, optimizer } = await make({ compile: true, accumulate: 2 });
      await trainer.fit(new Points({ batchSize: 9 }), { maxEpochs: 1 });
      await trainer.predict(new Points({ batchSize: 9 }));
      for (const part of [trainer, model, optimizer]) part.dispose();
      counts.push(getRuntime().tf.memory().numTensors);
    }
    expect(counts[1]).toBe(counts[0]);
  });

  test('says truthfully whether it ran compiled', async () => {
    const [compiled, eager] = [await make({ compile: undefined }), await make()];
    const readsBack = await make(({ loss }) => ({
      compile: true,
      loss: (predictions, targets) => (predictions.dataSync(), loss(predictions, targets)),
    }));
    expect(compiled.trainer.isCompiled).toBe(false);
    const all = [compiled, eager, readsBack].map(({ trainer }) => trainer);
    for (const trainer of all) await trainer.fit(new DataLoader(points(8)), { maxEpochs: 2 });
    expect(all.map(({ isCompiled }) => isCompiled)).toEqual([true, false, false]);
    expect(all.map(({ fallbackReason }) => typeof fallbackReason)).toEqual(['undefined', 'undefined', 'string']);
  });
});

describe('how a run ends', () => {
  test('an error reaches the caller and fails the loggers, even if they throw too', async () => {
    const { trainer, log } = await make();
    trainer.on(Events.ITERATION_COMPLETED({ once: 7 }), () => Promise.reject(new Error('mine')));
    log.finalize = (status) => Promise.reject(new Error(String(log.statuses.push(status))));
    await expect(trainer.fit(new Points(), { maxEpochs: 2 })).rejects.toThrow('mine');
    expect(log.statuses).toEqual(['failed']);
    expect(process.listenerCount('SIGINT')).toBe(0);
  });

  test('NaN fails it, and the last checkpoint stays', async () => {
    const { trainer, log, optimizer } = await make({ checkpoint: { dir: scratchDir(), everyIterations: 1 } });
    trainer.on(Events.ITERATION_STARTED({ once: 3 }), () => (optimizer.lr = 1e39));
    await expect(trainer.fit(new Points(), { maxEpochs: 2 })).rejects.toThrow('NaN or Infinity at iteration 3');
    expect(log.statuses).toEqual(['failed']);
    expect((await readCheckpoint(trainer.checkpoint.last)).iteration).toBe(2);
  });

  test('a time limit aborts it with a checkpoint, and a test does not turn that into success', async () => {
    const { trainer, log } = await make({ timeLimit: { seconds: 1e-9 }, checkpoint: { dir: scratchDir() } });
    const result = await trainer.fit(new Points(), { maxEpochs: 2 });
    expect(result).toMatchObject({ status: 'aborted', stopReason: 'time-limit', iteration: 1 });
    expect((await readCheckpoint(trainer.checkpoint.last)).iteration).toBe(1);
    await trainer.test(new Points());
    expect(log.statuses).toEqual(['aborted', 'aborted']);
  });
});

describe('evaluation', () => {
  test('several loaders are reported together and one by one, whatever the batches', async () => {
    const metrics = { accuracy: new Accuracy(), confusion: new ConfusionMatrix() };
    const { trainer, log } = await make({ metrics, classNames: ['a', 'b', 'c'] });
    const { x, y } = points(10).getBatch([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
    const whole = await trainer.test([[x, y]]);
    const [first, ...rest] = new DataLoader(points(10), { batchSize: 3 });
    const parts = await trainer.test([[first], rest]);
    expect(parts['test/confusion']).toEqual(whole['test/confusion']);
    expect(parts['test/loss']).toBeCloseTo(whole['test/loss'], 6);
    expect(parts['test/loss']).toBeCloseTo(0.3 * parts['test/0/loss'] + 0.7 * parts['test/1/loss'], 10);
    expect(log.matrices['test/1/confusion']).toEqual({ matrix: parts['test/1/confusion'], labels: ['a', 'b', 'c'] });
  });

  test('predict gives what stock TensorFlow.js gives for the saved model', async () => {
    const parts = await toy({ noisy: true });
    const [trainer, dir] = [new Trainer(parts), scratchDir()];
    await trainer.fit(new Points(), { maxEpochs: 2 });
    await saveModel(parts.model, dir);
    const predictions = await trainer.predict(new Points());
    const [{ x }] = new DataLoader(points(9, 200));
    const script = fileURLToPath(new URL('fixtures/stock-predict.js', import.meta.url));
    const stock = JSON.parse(execFileSync(process.execPath, [script, dir, `[${x.data}]`], { stdio: 'pipe' }));
    expect(predictions.shape).toEqual([9, 3]);
    expect([...predictions.data]).toEqual(stock.map((value) => expect.closeTo(value, 4)));
    expect((await trainer.predict([{ x }])).shape).toEqual([9, 3]);
  });

  test('a dry run tries each stage, and leaves no trace', async () => {
    const dir = scratchDir();
    const options = ({ model }) => ({ accumulate: 2, ema: new Ema(model, { decay: 0.5 }) });
    const [plain, tried] = [await make(options), await make((parts) => ({ ...options(parts), checkpoint: { dir } }))];
    const names = ['train/loss', 'val/loss', 'val/accuracy', 'test/loss', 'test/accuracy'];
    expect(Object.keys(await tried.trainer.dryRun(new Points()))).toEqual(names);
    const loaders = [0, 1].map(() => new Points().trainDataloader());
    await tried.trainer.dryRun(loaders[0]);
    await tried.trainer.dryRun(new DataLoader(points(4)));
    expect([tried.log.rows, tried.log.statuses, readdirSync(dir)]).toEqual([[], [], []]);
    await tried.trainer.fit(loaders[0], { maxEpochs: 2 });
    await plain.trainer.fit(loaders[1], { maxEpochs: 2 });
    expect(weightsOf(tried.model)).toEqual(weightsOf(plain.model));
  });
});

describe('mistakes', () => {
  test.each([
    [() => ({ plateau: { monitor: 'val/los', mode: 'min' } })],
    [() => ({ earlyStopping: { monitor: 'vall/loss', patience: 1 } })],
    [() => ({ checkpoint: { dir: scratchDir(), monitor: 'val/acc', mode: 'max' } })],
  ])('a misspelt monitor lists the names there are', async (options) => {
    const { trainer } = await make(options);
    await expect(trainer.fit(new Points(), { maxEpochs: 2 })).rejects.toThrow(/val\/loss.*val\/accuracy/);
  });

  test.each([
    [{ shedule: 1 }, 'no option "shedule"'],
    [{ validateEvery: { epochs: 1, iterations: 1 } }, 'not both'],
    [{ validateEvery: { iterations: 0 } }, 'at least 1'],
    [{ validateEvery: 2 }, 'epochs, iterations'],
    [{ scheduleBy: 'batch' }, "'epoch' or 'step'"],
    [{ schedule: stepLR({ stepSize: 1 }), plateau: { monitor: 'val/loss' } }, 'Leave one out'],
    [{ plateau: { monitor: 'val/accuracy' } }, 'plateau.mode'],
    [{ metrics: { accuracy: Accuracy } }, 'new Accuracy()'],
    [{ metrics: [new Accuracy()] }, 'must be named'],
    [{ state: { model: new Accuracy() } }, 'another name'],
    [{ step: () => ({ loss: 0 }) }, 'no option "loss"'],
    [{ step: () => ({ loss: 0 }), loss: undefined }, 'need an evalStep'],
    [{ checkpoint: { dir: 'unused', every: 2 } }, 'no option "every"'],
  ])('%o is refused at construction', async (options, message) => {
    await expect(make(options)).rejects.toThrow(message);
  });

  test('bad data or fit options are refused before the first step', async () => {
    const { trainer } = await make({ earlyStopping: { monitor: 'val/loss', patience: 1 } });
    const loader = new DataLoader(points(4));
    await expect(trainer.fit(loader, { epochs: 1 })).rejects.toThrow('no option "epochs"');
    await expect(trainer.fit(loader, { maxEpochs: 1 })).rejects.toThrow('nothing is validated');
    await expect(trainer.fit(loader, { maxEpochs: 1, val: new DataLoader(points(0)) })).rejects.toThrow('no batch');
    await expect(trainer.fit(Points, { maxEpochs: 1 })).rejects.toThrow('new Points()');
    await expect(trainer.fit(points(4), { maxEpochs: 1 })).rejects.toThrow('DataLoader');
    await expect(trainer.test([])).rejects.toThrow('no test data');
    expect(trainer.engine.state.iteration).toBe(0);
  });
});

test("a loader's memory is used again, unless a handler has seen the batch", async () => {
  const [samples, buffers, kept] = [points(24), new Set(), []];
  function getBatch(indices, spare) {
    const batch = samples.getBatch(indices, spare);
    buffers.add(batch.x.data);
    return batch;
  }
  const { trainer } = await make();
  trainer.on(Events.ITERATION_COMPLETED({ once: 3 }), ({ state }) => kept.push(state.batch));
  await trainer.fit(new DataLoader({ ...samples, getBatch }, { batchSize: 4 }), { maxEpochs: 1 });
  expect(buffers.size).toBe(2);
  expect(kept).toEqual([samples.getBatch([8, 9, 10, 11])]);
});

test('memory is flat over 20,000 steps with dropout and a schedule', { timeout: 600_000 }, async () => {
  const { tf } = await useRuntime({ device: 'cpu', threads: 1 });
  const model = tf.sequential({
    layers: [tf.layers.dropout({ rate: 0.1, inputShape: [3] }), tf.layers.dense({ units: 3 })],
  });
  const schedule = (step, lr) => lr / (1 + step);
  const trainer = new Trainer({ ...(await toy()), model, schedule, scheduleBy: 'step', compile: { strict: true } });
  const samples = [];
  trainer.on(Events.EPOCH_COMPLETED, () => samples.push((gc(), { ...tf.memory(), ...process.memoryUsage() })));
  await trainer.fit(new DataLoader(points(4000), { batchSize: 2, shuffle: true }), { maxEpochs: 10 });
  expect(samples[9].numTensors).toBe(samples[0].numTensors);
  expect(samples[9].heapUsed - samples[2].heapUsed).toBeLessThan(1e6);
  expect(typicalGrowth(samples, 'rss') / 2000).toBeLessThan(200);
});
