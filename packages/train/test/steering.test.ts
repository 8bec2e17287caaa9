import { readdirSync } from 'node:fs';
import { Accuracy, createTrainStep, DataLoader, Ema, Events, getRuntime, linearLR, oneCycleLR } from '@x/train';
import { cosineAnnealingLR, SGD, stepLR, Trainer, TrainerEvents } from '@x/train';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { make, points, Points, toy, weightsOf } from './toy.ts';

vi.spyOn(console, 'info').mockImplementation(() => {});
const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
const warnings = () => warn.mock.calls.flat();
beforeEach(() => warn.mockClear());
const unsized = (loader) => ({ [Symbol.iterator]: () => loader[Symbol.iterator]() });

describe('maxSteps', () => {
  // An epoch of five batches has three steps.
  test.each([
    [2, 1, 4, [4]],
    [3, 1, 5, [5]],
    [4, 2, 7, [5, 7]],
  ])('%i counts optimizer steps, and validates where it stops', async (maxSteps, epoch, iteration, validated) => {
    const { trainer, log } = await make({ accumulate: 2 });
    const result = await trainer.fit(new Points(), { maxSteps });
    expect(result).toMatchObject({ status: 'success', stopReason: 'max-steps', epoch, iteration });
    expect(log.column('val/loss', 'step')).toEqual(validated);
    expect(result.metrics['train/epoch_loss']).toBeGreaterThan(0);
  });

  test.each([
    ['a module', () => new Points()],
    ['data of unknown length', () => unsized([...new DataLoader(points(18), { batchSize: 4 })])],
  ])('counts from the start of the run, over calls and resumes, with %s', async (_, makeData) => {
    const whole = await make({ accumulate: 2 });
    await whole.trainer.fit(makeData(), { maxSteps: 7 });
    const [called, data, checkpoint] = [await make({ accumulate: 2 }), makeData(), { dir: scratchDir(), resume: true }];
    let resumed;
    for (const maxSteps of [2, 2, 3, 3, 4, 4, 7, 7]) {
      resumed = await make({ accumulate: 2, checkpoint });
      expect(await resumed.trainer.fit(makeData(), { maxSteps })).toEqual(await called.trainer.fit(data, { maxSteps }));
    }
    expect([weightsOf(called.model), weightsOf(resumed.model)]).toEqual(Array(2).fill(weightsOf(whole.model)));
  });

  test('gives way to a maxEpochs that comes first', async () => {
    const { trainer } = await make();
    const result = await trainer.fit(new Points(), { maxSteps: 9, maxEpochs: 1 });
    expect(result).toMatchObject({ stopReason: undefined, iteration: 5 });
  });
});

test('validates at shares of an epoch, and at its end', async () => {
  const { trainer, log } = await make({ validateEvery: { epochs: 0.25 } });
  await trainer.fit(new Points({ batchSize: 2 }), { maxEpochs: 2 });
  expect(log.column('val/loss', 'step')).toEqual([3, 5, 7, 9, 12, 14, 16, 18]);
  const data = unsized(new DataLoader(points(4)));
  await expect(trainer.fit(data, { maxEpochs: 3, val: data })).rejects.toThrow('has no length');
});

test('limitBatches reads the first batches, and never one twice', async () => {
  const batches = [...new DataLoader(points(20), { batchSize: 2 })];
  const [{ trainer }, plain] = [await make({ limitBatches: { val: 3, test: 0.7 } }), await make()];
  expect(await trainer.validate(unsized(batches))).toEqual(await plain.trainer.validate(batches.slice(0, 3)));
  expect(await trainer.validate(batches.slice(8))).toEqual(await plain.trainer.validate(batches.slice(8)));
  expect(await trainer.test(batches)).toEqual(await plain.trainer.test(batches.slice(0, 7)));
});

test('overfitBatches trains and validates on the same first batches, also after a resume', async () => {
  const loader = () => new DataLoader(points(40), { batchSize: 4, shuffle: true, reuseBuffers: true });
  const [{ trainer, model }, seen] = [await make(), []];
  trainer.on(Events.ITERATION_COMPLETED, ({ state }) => void seen.push(String(state.batch.x.data)));
  const { metrics } = await trainer.fit(loader(), { maxEpochs: 30, overfitBatches: 2 });
  expect([seen.length, new Set(seen).size, metrics['val/accuracy']]).toEqual([60, 2, 1]);

  const checkpoint = { dir: scratchDir(), resume: true, everyEpochs: 99 };
  await (await make({ checkpoint })).trainer.fit(loader(), { maxSteps: 5, overfitBatches: 2 });
  const resumed = await make({ checkpoint });
  await resumed.trainer.fit(loader(), { maxEpochs: 30, overfitBatches: 2 });
  expect(weightsOf(resumed.model)).toEqual(weightsOf(model));
});

test('trainMetrics cover each epoch, undisturbed by validation and by a resume', async () => {
  const options = () => ({
    optimizer: new SGD({ lr: 0 }),
    trainMetrics: { accuracy: new Accuracy() },
    validateEvery: { iterations: 2 },
  });
  const checkpoint = { dir: scratchDir(), resume: true };
  await (await make({ ...options(), checkpoint })).trainer.fit(new Points(), { maxSteps: 3 });
  const { trainer, log } = await make({ ...options(), checkpoint });
  await trainer.fit(new Points(), { maxEpochs: 2 });
  const { 'test/accuracy': expected } = await trainer.test(new DataLoader(points(18)));
  expect(log.column('train/accuracy')).toEqual([expected, expected]);
});

describe('rates', () => {
  test("every group's is logged", async () => {
    const optimizer = new SGD({ lr: 0.5, groups: [{ match: /bias/, lr: 0.25 }] });
    const { trainer, log } = await make({ optimizer, schedule: stepLR({ stepSize: 1, gamma: 0.5 }) });
    await trainer.fit(new Points({ batchSize: 18 }), { maxEpochs: 2 });
    expect([...log.column('lr'), ...log.column('lr/group1')]).toEqual([0.5, 0.25, 0.25, 0.125]);
  });

  test('each of several train steps has a schedule of its own, which resumes', async () => {
    const checkpoint = { dir: scratchDir(), resume: true };
    async function run(maxEpochs, schedule) {
      const { model, loss } = await toy();
      const [a, b] = [1, 2].map((lr) => createTrainStep({ model, loss, optimizer: new SGD({ lr }), compile: false }));
      const step = (engine, batch) => (a(engine, batch), b(engine, batch));
      const own = { model, step, state: { a, b }, schedule, checkpoint };
      const { trainer, log } = await make({ ...own, optimizer: undefined, loss: undefined, metrics: {} });
      await trainer.fit(new DataLoader(points(4)), { maxEpochs });
      return [log.column('lr/a'), log.column('lr/b')].map(String);
    }
    const schedule = { a: stepLR({ stepSize: 1, gamma: 0.5 }), b: stepLR({ stepSize: 2, gamma: 0.25 }) };
    expect(await run(2, schedule)).toEqual(['1,0.5', '2,2']);
    expect(await run(4, schedule)).toEqual(['0.25,0.125', '0.5,0.5']);
    expect(warnings()).toEqual([]);
    await expect(run(4, { c: schedule.a })).rejects.toThrow('Those are: a, b');
  });

  test.each([
    [true, cosineAnnealingLR({ tMax: 18 }), undefined],
    [false, oneCycleLR({ maxLr: 0.1, totalSteps: 18 }), undefined],
    [true, linearLR({ totalIters: 100 }), undefined],
    [false, linearLR({ totalIters: 100 }), 'epoch'],
    [false, oneCycleLR({ maxLr: 0.1, totalSteps: 18 }), 'step'],
    [false, cosineAnnealingLR({ tMax: 2 }), undefined],
    [false, cosineAnnealingLR({ tMax: 10 }), undefined],
  ])(
    'a schedule that is sized in steps and would move by epoch is refused (%s, %#)',
    async (is, schedule, scheduleBy) => {
      const { trainer } = await make({ schedule, scheduleBy });
      const fitting = trainer.fit(new Points({ batchSize: 2 }), { maxEpochs: 2 });
      if (is) await expect(fitting).rejects.toThrow("set scheduleBy: 'step'");
      else expect((await fitting).status).toBe('success');
    },
  );
});

describe('the weights that are evaluated', () => {
  async function fitted(more = () => ({})) {
    const checkpoint = { dir: scratchDir(), monitor: 'val/score', mode: 'min' };
    const parts = await make((own) => ({ checkpoint, ...more(own) }));
    const validations = [];
    parts.trainer.on(TrainerEvents.VALIDATION_COMPLETED, ({ state }) => {
      state.metrics['val/score'] = [2, 1, 3][validations.length];
      validations.push({ ...state.metrics });
    });
    const result = await parts.trainer.fit(new Points(), { maxEpochs: 3 });
    return { ...parts, checkpoint, validations, result };
  }

  test.each([false, true])("are a checkpoint's for one call, if asked (averaged: %s)", async (isAveraged) => {
    const ema = ({ model }) => ({ ema: isAveraged ? new Ema(model, { decay: 0.8 }) : undefined });
    const { trainer, model, checkpoint, validations } = await fitted(ema);
    const [before, fresh] = [weightsOf(model), (await make({ checkpoint })).trainer];
    const lossOf = async (which) => (await fresh.validate(new Points(), { checkpoint: which }))['val/loss'];
    const [{ file }] = trainer.checkpoint.best;
    const losses = [await lossOf('best'), await lossOf(file), await lossOf('last'), await lossOf(checkpoint.dir)];
    expect(losses).toEqual([1, 1, 2, 2].map((index) => validations[index]['val/loss']));
    const best = await trainer.predict(new Points(), { checkpoint: 'best' });
    expect(best).toEqual(await fresh.predict(new Points(), { checkpoint: file }));
    expect(best).not.toEqual(await trainer.predict(new Points()));
    expect(weightsOf(model)).toEqual(before);
  });

  test('after restoreBest are those whose metrics fit reports, also when it is resumed', async () => {
    const earlyStopping = { monitor: 'val/score', mode: 'min', patience: 9, restoreBest: true };
    const { trainer, result, validations, checkpoint } = await fitted(() => ({ earlyStopping }));
    expect(result.metrics).toEqual(validations[1]);
    expect((await trainer.validate(new Points()))['val/loss']).toBe(result.metrics['val/loss']);
    const again = await make({ earlyStopping, checkpoint: { ...checkpoint, resume: true } });
    expect(await again.trainer.fit(new Points(), { maxEpochs: 3 })).toEqual(result);
  });
});

test("a signal whose reason is 'pruned' gives that status, and trains nothing if it comes first", async () => {
  const checkpoint = { dir: scratchDir(), resume: true };
  const [first, controller] = [await make({ checkpoint }), new AbortController()];
  first.trainer.on(Events.ITERATION_COMPLETED({ once: 3 }), () => controller.abort('pruned'));
  for (const { trainer, log } of [first, await make({ checkpoint })]) {
    const result = await trainer.fit(new Points(), { maxEpochs: 2, signal: controller.signal });
    await trainer.test(new Points());
    expect([result.status, result.iteration, ...log.statuses]).toEqual(['pruned', 3, 'pruned', 'pruned']);
  }
  expect(readdirSync(checkpoint.dir)).toHaveLength(2);
});

test('an option or validation data that would be dropped is refused', async () => {
  const { trainer, model, optimizer, loss } = await make();
  for (const method of ['validate', 'test', 'predict', 'dryRun']) {
    await expect(trainer[method](new Points(), { ckptPath: 'a' })).rejects.toThrow(
      `${method} has no option "ckptPath"`,
    );
  }
  await expect(trainer.test(new Points(), { checkpoint: 'best' })).rejects.toThrow('the checkpoint option');
  await expect(trainer.fit(new Points(), {})).rejects.toThrow('maxEpochs or maxSteps');
  const custom = new Trainer({ model, step: createTrainStep({ model, optimizer, loss }), progress: false });
  const val = new Points().valDataloader();
  await expect(custom.fit(new Points(), { maxEpochs: 1, val })).rejects.toThrow('Give the Trainer an evalStep');
});

describe('a resume with other settings', () => {
  const halving = stepLR({ stepSize: 1, gamma: 0.5 });
  const plateau = { monitor: 'val/loss', patience: 0, threshold: 0.99, factor: 0.5 };

  /** Two epochs of two steps, and then the rates of a third. */
  async function ratesAfter(before, after, prepare = () => {}) {
    const checkpoint = { dir: scratchDir(), resume: true };
    let rates;
    for (const [index, { lr = 1, ...options }] of [before, after].entries()) {
      const optimizer = new SGD({ lr });
      const { trainer, log } = await make({ optimizer, checkpoint, ...options });
      prepare(trainer, optimizer);
      await trainer.fit(new Points({ batchSize: 9 }), { maxEpochs: 2 + index });
      rates = log.column('lr');
    }
    return rates;
  }

  test.each([
    [{}, { lr: 0.5 }, [0.5, 0.5], 'the learning rate was 1 and is 0.5'],
    [{ schedule: halving }, { schedule: halving, lr: 0.5 }, [0.125, 0.125], 'is now 0.125'],
    [{ plateau }, { plateau, lr: 0.5 }, [0.25, 0.25], 'is now 0.25'],
    [{ schedule: halving }, { schedule: stepLR({ stepSize: 2, gamma: 0.5 }) }, [0.5, 0.5], 'the schedule is another'],
    [{ schedule: halving }, { schedule: halving, scheduleBy: 'step' }, [1 / 16, 1 / 32], 'scheduleBy was epoch'],
    [{}, { schedule: halving }, [0.25, 0.25], 'had no schedule and has a schedule'],
    [{ schedule: halving }, {}, [1, 1], 'had a schedule and has no schedule'],
    [{ schedule: halving }, { plateau }, [1, 1], 'has plateau'],
    [{}, { clipNorm: 2 }, [1, 1], 'clipNorm was not set and is 2'],
  ])('takes them, and says so (%#)', async (before, after, rates, message) => {
    expect(await ratesAfter(before, after)).toEqual(rates);
    expect(warnings()).toEqual([expect.stringContaining(message)]);
  });

  test('keeps a rate that a handler has moved, and says nothing', async () => {
    const decay = (trainer, optimizer) => trainer.on(Events.EPOCH_COMPLETED, () => (optimizer.lr /= 2));
    expect(await ratesAfter({}, {}, decay)).toEqual([0.25, 0.25]);
    expect(warnings()).toEqual([]);
  });

  test('takes a rate that is lowered after a divergence, and not one that a schedule left behind', async () => {
    const options = { checkpoint: { dir: scratchDir(), resume: true }, optimizer: new SGD({ lr: 1e39 }) };
    const { trainer, log, model } = await make(options);
    await expect(trainer.fit(new Points(), { maxEpochs: 1 })).rejects.toThrow('diverged');
    options.optimizer.lr = 0.5;
    await trainer.fit(new Points(), { maxEpochs: 1 });
    expect(log.column('lr').at(-1)).toBe(0.5);

    for (const maxEpochs of [2, 3]) {
      const again = await make({ ...options, model, schedule: halving });
      await again.trainer.fit(new Points(), { maxEpochs });
      expect(again.log.column('lr')[0]).toBe(0.5 ** maxEpochs);
    }
  });

  test("names what differs in the model's layers", async () => {
    const checkpoint = { dir: scratchDir(), resume: true };
    for (const [index, rate] of [0.1, 0.1, 0.5].entries()) {
      const { tf } = getRuntime();
      const model = tf.sequential({
        layers: [tf.layers.dense({ units: 3, inputShape: [3] }), tf.layers.dropout({ rate })],
      });
      await (await make({ model, checkpoint })).trainer.fit(new Points(), { maxEpochs: index + 1 });
    }
    expect(warnings()).toEqual([expect.stringMatching(/: the rate of layer 1 was 0.1 and is 0.5\.$/)]);
  });
});

test('a schedule of null is none', async () => {
  const { trainer, optimizer } = await make({ schedule: null });
  await trainer.fit(new Points(), { maxEpochs: 1 });
  expect(optimizer.lr).toBe(0.1);
});
