import { describe, expect, test, vi } from 'vitest';
import { Engine, Events } from '../src/index.ts';
import { fail, range, recordedEngine } from './helpers.ts';

describe('run', () => {
  test('runs again from the start after a run that threw', async () => {
    const { engine, batches } = recordedEngine();
    const error = new Error('at 7');
    const handle = engine.on(Events.ITERATION_STARTED({ once: 7 }), () => fail(error));
    await expect(engine.run(range(5), { maxEpochs: 3 })).rejects.toBe(error);
    handle.remove();
    expect(await engine.run(range(5), { maxEpochs: 3 })).toMatchObject({ epoch: 3, iteration: 15 });
    expect(batches).toHaveLength(6 + 15);
  });

  test('is refused while one is running, which goes on unharmed', async () => {
    const engine = new Engine(async () => {});
    const running = engine.run(range(3), { maxEpochs: 2 });
    await expect(engine.run(range(9))).rejects.toThrow(/already running/);
    expect(await running).toMatchObject({ epoch: 2, iteration: 6 });
  });

  test('starts over with other settings once it has finished, or was terminated in its last epoch', async () => {
    const { engine, batches } = recordedEngine();
    await engine.run([1, 2], { maxEpochs: 2 });
    const handle = engine.on(Events.ITERATION_COMPLETED, () => engine.terminate());
    await engine.run([3, 4], { maxEpochs: 1, epochLength: 3 });
    expect([engine.isDone, engine.isTerminating]).toEqual([false, true]);
    handle.remove();
    await engine.run([5]);
    expect(batches).toEqual([1, 2, 1, 2, 3, 5]);
    expect([engine.isDone, engine.isTerminating]).toEqual([true, false]);
  });

  test('without data, steps epochLength times and fetches nothing', async () => {
    const { engine, trace, batches } = recordedEngine();
    await engine.run(null, { epochLength: 2 });
    expect(batches).toEqual([undefined, undefined]);
    expect(trace.join()).not.toContain('GET_BATCH');
  });

  test.each([
    [[[1], { maxEpochs: 0 }], /maxEpochs must be an integer of at least 1/],
    [[[1], { maxEpochs: '2' }], /but is "2"/],
    [[[1], { epochLength: 1.5 }], /epochLength must be/],
    [[[1], { epochs: 2 }], /no option "epochs"/],
    [[[1], 2], /takes an object/],
    [[[1], { signal: new AbortController() }], /controller.signal/],
    [[function* () {}], /call it/],
    [[{ length: 3 }], /iterable/],
    [[], /needs data/],
  ])('refuses %j and changes nothing', async (args, message) => {
    const { engine, trace } = recordedEngine();
    await expect(engine.run(...args)).rejects.toThrow(message);
    expect([trace, engine.state.maxEpochs]).toEqual([[], null]);
  });
});

test.each(['STARTED', 'EPOCH_STARTED'])('terminateEpoch at %s ends the epoch with no iterations', async (name) => {
  const { engine, trace, batches } = recordedEngine();
  engine.on(Events[name], ({ state }) => state.epoch < 2 && engine.terminateEpoch());
  await engine.run([1, 2], { maxEpochs: 2 });
  expect(trace.slice(0, 5)).toEqual([
    'STARTED',
    'EPOCH_STARTED',
    'TERMINATE_SINGLE_EPOCH',
    'EPOCH_COMPLETED',
    'EPOCH_STARTED',
  ]);
  expect(batches).toEqual([1, 2]);
});

describe('EXCEPTION_RAISED', () => {
  test('an error that no filter lets through is not swallowed', async () => {
    const engine = new Engine(({ state }) => fail(new Error(`epoch ${state.epoch}`)));
    engine.on(Events.EXCEPTION_RAISED({ before: 3 }), () => {});
    await expect(engine.run([1], { maxEpochs: 5 })).rejects.toThrow('epoch 3');
  });

  test('a handler that rethrows is called once', async () => {
    const engine = new Engine(() => fail());
    const handler = vi.fn((_engine, error) => fail(error));
    engine.on(Events.EXCEPTION_RAISED, handler);
    await expect(engine.run([1])).rejects.toThrow('boom');
    expect(handler).toHaveBeenCalledOnce();
  });
});

describe('a signal', () => {
  test('ends the run once the iteration under way has completed', async () => {
    const { engine, trace, batches } = recordedEngine();
    const controller = new AbortController();
    engine.on(Events.GET_BATCH_COMPLETED({ once: 1 }), () => controller.abort());
    await engine.run(range(9), { signal: controller.signal });
    expect(batches).toEqual([0, 1]);
    expect(trace.slice(-3)).toEqual(['ITERATION_COMPLETED', 'TERMINATE', 'COMPLETED']);
  });

  test('that is aborted already lets nothing run, and does not outlast its run', async () => {
    const { engine, trace, batches } = recordedEngine();
    await engine.run([1], { signal: AbortSignal.abort() });
    expect(trace).toEqual(['STARTED', 'TERMINATE', 'COMPLETED']);
    await engine.run([1]);
    expect(batches).toEqual([1]);
  });
});

describe('the event loop', () => {
  test('serves timers during an endless synchronous run', async () => {
    const engine = new Engine(() => {});
    await engine.run(null, { epochLength: Number.MAX_SAFE_INTEGER, signal: AbortSignal.timeout(5) });
    expect(engine.isTerminating).toBe(true);
  });

  test('serves timers while every epoch is cut short', async () => {
    const engine = new Engine(() => {});
    engine.on(Events.EPOCH_STARTED, () => engine.terminateEpoch());
    await engine.run([1], { maxEpochs: Infinity, signal: AbortSignal.timeout(5) });
    expect(engine.state.iteration).toBe(0);
  });

  test('gets no turn between fast steps, and one after each slow step from the fourth at the latest', async () => {
    let [now, turns] = [1e6, 0];
    const clock = vi.spyOn(Date, 'now').mockImplementation(() => now);
    const seen = new Set();
    const engine = new Engine(({ state }) => {
      seen.add(turns);
      queueMicrotask(() => turns++);
      if (state.iteration > 5000) now += 50;
    });
    await engine.run(null, { epochLength: 5008 });
    clock.mockRestore();
    expect([...seen].filter((turn) => turn <= 5000 || turn >= 5004)).toEqual([0, 5004, 5005, 5006, 5007]);
  });

  test('gets its turn without setImmediate, as in a browser', async () => {
    vi.stubGlobal('setImmediate', undefined);
    const engine = new Engine(() => {});
    await engine
      .run(null, { epochLength: Number.MAX_SAFE_INTEGER, signal: AbortSignal.timeout(5) })
      .finally(vi.unstubAllGlobals);
    expect(engine.isTerminating).toBe(true);
  });
});

describe('a scope', () => {
  function scopedEngine(step) {
    const calls = [];
    const wrap = (name) => (work) => (calls.push(name), work());
    const scope = { fetch: wrap('fetch'), step: wrap('step'), close: () => calls.push('close') };
    const engine = new Engine(step, { scope });
    engine.on(Events.COMPLETED, () => calls.push('COMPLETED'));
    return { engine, calls };
  }

  test('wraps fetches and steps, and closes after the last handler but not at an interrupt', async () => {
    const { engine, calls } = scopedEngine((engine, batch) => batch === 1 && engine.interrupt());
    await engine.run([1, 2]);
    expect(calls).toEqual(['fetch', 'step']);
    await engine.run();
    expect(calls).toEqual(['fetch', 'step', 'fetch', 'step', 'COMPLETED', 'close']);
  });

  test('closes in both engines when an evaluator, run from a handler, throws after an await', async () => {
    const error = new Error('evaluator');
    const trainer = scopedEngine(async () => {});
    const evaluator = scopedEngine(() => Promise.reject(error));
    trainer.engine.on(Events.EPOCH_COMPLETED, () => evaluator.engine.run([1]));
    await expect(trainer.engine.run([1])).rejects.toBe(error);
    for (const { calls } of [trainer, evaluator]) expect(calls).toEqual(['fetch', 'step', 'close']);
  });

  test('closes when loading a state gives up an interrupted run', async () => {
    const { engine, calls } = scopedEngine((engine) => engine.interrupt());
    await engine.run([1, 2]);
    engine.loadStateDict({ maxEpochs: 2, epochLength: 2, epoch: 1 });
    expect(calls).toEqual(['fetch', 'step', 'close']);
  });
});

test.each([
  ['sync', () => new Array(50).fill(0)],
  ['async', async () => new Array(50).fill(0)],
])('the heap levels off over 100,000 tiny %s steps', async (_name, step) => {
  const [engine, heap] = [new Engine(step), []];
  engine.on(Events.ITERATION_COMPLETED({ once: [20_000, 100_000] }), () => {
    globalThis.gc();
    heap.push(process.memoryUsage().heapUsed);
  });
  await engine.run(range(100), { maxEpochs: 1000, signal: new AbortController().signal });
  expect(heap[1] - heap[0]).toBeLessThan(1e6);
});
