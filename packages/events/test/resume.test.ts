import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DataLoader } from '../../datamodule/src/index.ts';
import { anyOf, defineEvent, Engine, Events } from '../src/index.ts';
import { range, recordedEngine } from './helpers.ts';

const tick = defineEvent('tick');

/** Runs to the end, saving at every completed iteration and epoch. */
async function train({ size, streaming, prefetch, maxEpochs, epochLength, cuts }, saved) {
  const stream = { [Symbol.iterator]: () => range(size).values() };
  const loader = streaming
    ? new DataLoader(stream, { batchSize: 1, prefetch, shuffleBuffer: 3 })
    : new DataLoader(range(size), { batchSize: 1, prefetch, shuffle: true });
  const [log, saves] = [[], []];
  const engine = new Engine(
    (engine, batch) => {
      engine.state.sum += batch.data[0] * engine.state.iteration;
      engine.state.metrics.last = batch.data[0];
      engine.fireSync(tick);
      if (cuts.includes(engine.state.iteration)) engine.terminateEpoch();
    },
    { state: { sum: 0 } },
  );
  const note = (name, { epoch, iteration, epochIteration, sum, metrics }, event) =>
    log.push(
      [
        name,
        epoch,
        iteration,
        name === 'COMPLETED' || epochIteration,
        sum,
        metrics.last,
        engine.eventCount(event),
      ].join(),
    );
  for (const event of [...Object.values(Events), tick({ every: 3 })]) {
    if (event === Events.STARTED || event === Events.EXCEPTION_RAISED) continue;
    engine.on(event, ({ state }) => {
      if (event !== Events.EPOCH_STARTED || state.epochIteration === 0) note(event.name, state, event);
    });
  }
  engine.on(anyOf(Events.ITERATION_COMPLETED, Events.EPOCH_COMPLETED), () => {
    saves.push({
      at: log.length,
      ...JSON.parse(JSON.stringify({ engine: engine.stateDict(), loader: loader.stateDict() })),
    });
  });

  if (saved) {
    engine.loadStateDict(saved.engine);
    loader.loadStateDict(saved.loader);
    expect(engine.stateDict()).toEqual(saved.engine);
  }
  await engine.run(loader, saved ? {} : { maxEpochs, epochLength });
  return { log, saves };
}

test('a state saved at any completed iteration or epoch resumes exactly, and saves the same states again', async () => {
  const setups = fc.record({
    size: fc.integer({ min: 1, max: 5 }),
    streaming: fc.boolean(),
    prefetch: fc.constantFrom(0, 2),
    maxEpochs: fc.integer({ min: 1, max: 4 }),
    epochLength: fc.option(fc.integer({ min: 1, max: 6 }), { nil: undefined, freq: 2 }),
    cuts: fc.array(fc.integer({ min: 1, max: 10 }), { maxLength: 3 }),
  });
  const resumesExactly = async (setup) => {
    const unbroken = await train(setup);
    for (const [index, saved] of unbroken.saves.entries()) {
      const resumed = await train(setup, saved);
      expect(resumed.log).toEqual(unbroken.log.slice(saved.at));
      const withoutPlace = ({ at, ...states }) => states;
      expect(resumed.saves.map(withoutPlace)).toEqual(unbroken.saves.slice(index + 1).map(withoutPlace));
    }
  };
  await fc.assert(fc.asyncProperty(setups, resumesExactly), { seed: 1, numRuns: 80 });
});

describe('a state dict', () => {
  async function savedAt(event, stop = () => {}) {
    const engine = new Engine(() => {});
    let saved;
    engine.on(Events.ITERATION_COMPLETED({ once: 4 }), stop);
    engine.on(event, () => (saved = engine.stateDict()));
    await engine.run([1, 2, 3], { maxEpochs: 2 });
    return saved;
  }

  test('from a terminated run resumes inside the epoch, and the engine skips no batches', async () => {
    const { engine, batches } = recordedEngine();
    engine.loadStateDict(await savedAt(Events.COMPLETED, (engine) => engine.terminate()));
    expect(await engine.run([1, 2, 3])).toMatchObject({ epoch: 2, iteration: 6 });
    expect(batches).toEqual([1, 2]);
  });

  test('from the last epoch is done, and only completes', async () => {
    const { engine, trace } = recordedEngine();
    engine.loadStateDict(await savedAt(Events.EPOCH_COMPLETED));
    expect(engine.isDone).toBe(true);
    await engine.run([1, 2, 3], { maxEpochs: 2 });
    expect(trace).toEqual(['STARTED', 'COMPLETED']);
  });

  test('loads in a STARTED handler, but no later', async () => {
    const { engine, batches } = recordedEngine();
    const saved = await savedAt(Events.ITERATION_COMPLETED({ once: 5 }));
    engine.on(Events.STARTED, () => engine.loadStateDict(saved));
    engine.on(Events.EPOCH_COMPLETED, () => engine.loadStateDict(saved));
    await expect(engine.run([1, 2, 3])).rejects.toThrow(/middle of a run/);
    expect(batches).toEqual([1]);
  });

  test('is a copy, and keeps NaN, Infinity and typed arrays', () => {
    const make = () => new Engine(() => {}, { state: { best: { loss: Infinity } } });
    const [source, target] = [make(), make()];
    Object.assign(source.state, { seed: 0, metrics: { loss: NaN, counts: Int32Array.of(1) } });
    const saved = source.stateDict();
    source.state.best.loss = source.state.metrics.counts[0] = 2;
    target.loadStateDict(saved);
    saved.user.best.loss = 3;
    expect(target.state).toMatchObject({
      seed: 0,
      best: { loss: Infinity },
      metrics: { loss: NaN, counts: Int32Array.of(1) },
    });
  });

  test('names a value that it cannot hold', () => {
    const engine = new Engine(() => {});
    engine.state.metrics.val = [new Map()];
    expect(() => engine.stateDict()).toThrow('state.metrics.val[0]: it is an instance of Map');
    engine.state.metrics.val = engine.state.metrics;
    expect(() => engine.stateDict()).toThrow(/contains itself/);
  });

  test('keeps apart the counts of events that share a name', () => {
    const events = [defineEvent('INTERRUPT'), defineEvent('INTERRUPT')];
    const [source, target] = [new Engine(() => {}), new Engine(() => {})];
    for (const index of [0, 1, 1]) source.fireSync(events[index]);
    target.loadStateDict(source.stateDict());
    expect([...events, Events.INTERRUPT].map((event) => target.eventCount(event))).toEqual([1, 2, 0]);
  });

  test.each([
    [null, /must be an object/],
    [{ epochLength: 2, epoch: 1 }, /maxEpochs/],
    [{ maxEpochs: 2, epochLength: null, epoch: 1 }, /needs an epochLength/],
    [{ maxEpochs: 2, epochLength: 2, iteration: -1 }, /iteration must be/],
    [{ maxEpochs: 2, epochLength: 2, iteration: 1, position: {} }, /position.epochsCompleted/],
    [{ maxEpochs: 2, epochLength: 2, iteration: 1, metrics: null }, /metrics must be an object/],
    [{ maxEpochs: 2, epochLength: 2, iteration: 1, eventCounts: { a: 1 } }, /eventCounts.a/],
  ])('%j is refused and changes nothing', (dict, message) => {
    const engine = new Engine(() => {});
    const before = engine.stateDict();
    expect(() => engine.checkStateDict(dict)).toThrow(message);
    expect(() => engine.loadStateDict(dict)).toThrow(message);
    expect(engine.stateDict()).toEqual(before);
  });
});

test('data of unknown length that starts over after a resume does not lengthen later epochs', async () => {
  const data = { [Symbol.iterator]: () => range(10).values() };
  let saved;
  for (const stopAt of [7, 17, 20]) {
    const engine = new Engine(() => {});
    if (saved) engine.loadStateDict(saved);
    engine.on(Events.ITERATION_COMPLETED({ once: stopAt }), () => engine.interrupt());
    await engine.run(data, { maxEpochs: 9 });
    saved = engine.stateDict();

    const [resumed, ends] = [new Engine(() => {}), []];
    resumed.loadStateDict(saved);
    resumed.on(Events.EPOCH_COMPLETED, ({ state }) => void ends.push(state.iteration));
    expect(await resumed.run(data, { maxEpochs: 3 })).toMatchObject({ epochLength: 10 });
    expect(ends.map((end) => end - stopAt)).toEqual([10, 20, 30]);
  }
});
