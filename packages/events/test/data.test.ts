import { describe, expect, test } from 'vitest';
import { Engine, Events } from '../src/index.ts';
import { fail, recordedEngine, trackedData } from './helpers.ts';

describe.each([false, true])('async data: %s', (async) => {
  const oneShot = (data) => data[async ? Symbol.asyncIterator : Symbol.iterator]();

  test('3 epochs over a re-iterable source of 5 with no length are 15 iterations', async () => {
    const { engine, warnings } = recordedEngine();
    expect(await engine.run(trackedData(5, { async }), { maxEpochs: 3 })).toMatchObject({
      iteration: 15,
      epochLength: 5,
    });
    expect(warnings).toEqual([]);
  });

  test('3 epochs over a generator of 5 are 5 iterations, one message and no empty epoch', async () => {
    const { engine, trace, warnings } = recordedEngine();
    expect(await engine.run(oneShot(trackedData(5, { async })), { maxEpochs: 3 })).toMatchObject({
      iteration: 5,
      epoch: 1,
    });
    expect(warnings).toEqual([expect.stringMatching(/ran out in epoch 2 of 3.*generator/)]);
    expect(trace.filter((name) => /^(EPOCH_COMPLETED|TERMINATE|COMPLETED)$/.test(name))).toEqual([
      'EPOCH_COMPLETED',
      'TERMINATE',
      'COMPLETED',
    ]);
  });

  test('a generator that runs out inside an epoch completes that epoch', async () => {
    const { engine, warnings } = recordedEngine();
    const state = await engine.run(oneShot(trackedData(5, { async })), { maxEpochs: 9, epochLength: 3 });
    expect([state.iteration, state.epoch, warnings.length]).toEqual([5, 2, 1]);
  });

  test.each([{}, { epochLength: 2 }])('empty data is an error that no handler swallows, with %j', async (options) => {
    const { engine } = recordedEngine();
    engine.on(Events.EXCEPTION_RAISED, () => {});
    for (const data of [[], trackedData(0, { async }), oneShot(trackedData(0, { async }))]) {
      await expect(engine.run(data, { maxEpochs: 3, ...options })).rejects.toThrow(/data is empty/);
    }
  });

  test('a new generator for each epoch, by setData', async () => {
    const { engine, batches, warnings } = recordedEngine();
    engine.on(Events.DATALOADER_STOP_ITERATION, () => engine.setData(oneShot(trackedData(2, { async }))));
    await engine.run(oneShot(trackedData(2, { async })), { maxEpochs: 3 });
    expect([batches, warnings]).toEqual([[0, 1, 0, 1, 0, 1], []]);
  });

  test.each([
    ['terminate', (engine) => engine.terminate()],
    ['terminateEpoch', (engine) => engine.terminateEpoch()],
    ['setData', (engine) => engine.setData([7])],
    ['a throw', () => fail()],
  ])('an iterator abandoned by %s is closed, and nothing is fetched ahead', async (_name, abandon) => {
    const [engine, data] = [new Engine(() => {}), trackedData(1000, { async })];
    engine.on(Events.ITERATION_COMPLETED({ once: 3 }), abandon);
    await engine.run(data, { epochLength: 10 }).catch((error) => expect(error.message).toBe('boom'));
    expect(data).toMatchObject({ opened: 1, open: 0, made: 3 });
  });

  test('a generator stays open only while a later run could continue with it', async () => {
    const [engine, data] = [new Engine((engine) => engine.terminate()), trackedData(1000, { async })];
    await engine.run(oneShot(data), { maxEpochs: 2, epochLength: 10 });
    expect(data).toMatchObject({ open: 1, made: 1 });
    await engine.run();
    expect(data).toMatchObject({ open: 0, made: 2 });
  });
});

test.each([2, 5])('a handled error at iteration %i does not shorten an unknown epoch length', async (at) => {
  const engine = new Engine(({ state }) => state.iteration === at && fail());
  engine.on(Events.EXCEPTION_RAISED, () => {});
  expect(await engine.run(trackedData(5), { maxEpochs: 3 })).toMatchObject({ epochLength: 5, epoch: 3 });
});

test("an error from closing the iterator does not hide the run's own", async () => {
  const data = { [Symbol.iterator]: () => ({ next: () => ({ value: 1 }), return: () => fail(new Error('closing')) }) };
  await expect(new Engine(() => fail()).run(data)).rejects.toThrow('boom');
  await expect(new Engine(() => {}).run(data, { epochLength: 1 })).rejects.toThrow('closing');
});
