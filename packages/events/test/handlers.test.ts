import { describe, expect, test, vi } from 'vitest';
import { anyOf, defineEvent, Engine, Events, State } from '../src/index.ts';
import { range } from './helpers.ts';

const idle = () => new Engine(() => {});

describe('events', () => {
  test('there are thirteen, each with a name and a value that a filter keeps', () => {
    expect(Object.keys(Events)).toHaveLength(13);
    for (const [name, event] of Object.entries(Events)) {
      for (const form of [event, event({ every: 2 })])
        expect([form.name, form.value]).toEqual([name, name.toLowerCase()]);
    }
    expect(`${Events.STARTED}`).toBe('Events.STARTED');
  });

  test('a custom STARTED is not the built-in one, nor another custom one', async () => {
    const [engine, handler, custom] = [idle(), vi.fn(), defineEvent('STARTED')];
    engine.on(custom, handler);
    await engine.run([1]);
    await engine.fire(defineEvent('STARTED'));
    expect(handler).not.toHaveBeenCalled();
    await engine.fire(custom, 7);
    expect(handler).toHaveBeenCalledExactlyOnceWith(engine, 7);
  });

  test('custom events and the five without a counter count their own firings, on each engine', async () => {
    const tick = defineEvent('tick');
    for (const engine of [idle(), idle()]) {
      const seen = [];
      engine.on(tick({ every: 2 }), (_engine, payload) => seen.push(payload));
      engine.on(Events.DATALOADER_STOP_ITERATION({ once: 2 }), ({ state }) => seen.push(`epoch ${state.epoch}`));
      for (const payload of 'abcde') engine.fireSync(tick, payload);
      await engine.run([1, 2], { maxEpochs: 4 });
      expect(seen).toEqual(['b', 'd', 'epoch 3']);
      expect(
        [tick, Events.DATALOADER_STOP_ITERATION, Events.ITERATION_STARTED].map((event) => engine.eventCount(event)),
      ).toEqual([5, 3, 8]);
    }
  });

  test('eventFilter gets the engine and the count', async () => {
    const [engine, seen] = [idle(), []];
    const eventFilter = (given, count) => given === engine && count ** 2 === 9;
    engine.on(Events.ITERATION_STARTED({ eventFilter }), ({ state }) => seen.push(state.iteration));
    await engine.run(range(5));
    expect(seen).toEqual([3]);
  });

  test('an async eventFilter is refused, however it makes its promise', async () => {
    expect(() => Events.STARTED({ eventFilter: async () => false })).toThrow(/always truthy/);
    const engine = idle();
    engine.on(Events.STARTED({ eventFilter: () => Promise.resolve(false) }), () => {});
    await expect(engine.run([1])).rejects.toThrow(/always truthy/);
  });

  test('unions nest, keep their filters and never change', async () => {
    const ends = anyOf(Events.STARTED, Events.COMPLETED);
    const all = anyOf(ends, Events.ITERATION_COMPLETED({ every: 2 }));
    expect([ends.length, all.length, all[1], Object.isFrozen(ends)]).toEqual([2, 3, Events.COMPLETED, true]);
    const [engine, seen] = [idle(), []];
    const handle = engine.on(all, ({ state }) => seen.push(state.iteration));
    await engine.run(range(5));
    handle.remove();
    await engine.run(range(5));
    expect(seen).toEqual([0, 2, 4, 5]);
  });

  test.each([
    [() => Events.STARTED({ every: 1 })({ once: 2 }), /already has a filter/],
    [() => Events.STARTED({ evry: 2 }), /no option "evry"/],
    [() => Events.STARTED(2), /takes an object/],
    [() => anyOf(), /at least one/],
    [() => anyOf(Events.STARTED, 'COMPLETED'), /Expected an event.*"COMPLETED"/],
    [() => defineEvent(''), /non-empty string/],
    [() => idle().on(Events.MISSPELT, () => {}), /Expected an event/],
    [() => idle().on(Events.STARTED), /must be a function/],
    [() => idle().fireSync(defineEvent('a')({ every: 2 })), /without a filter/],
    [() => new Engine(), /step must be a function/],
    [() => new Engine(() => {}, { state: { epoch: 3 } }), /state.epoch belongs to the engine/],
  ])('misuse is refused: %s', (misuse, message) => expect(misuse).toThrow(message));
});

describe('handlers', () => {
  test('run in the order added, promises awaited, and `last` ones after the rest', async () => {
    const [engine, order] = [idle(), []];
    engine.on(Events.STARTED, () => order.push('last 1'), { last: true });
    engine.on(Events.STARTED, () => new Promise((resolve) => setTimeout(resolve)).then(() => order.push('slow')));
    engine.on(Events.STARTED, () => order.push('last 2'), { last: true });
    engine.on(Events.STARTED, () => order.push('quick'));
    await engine.run([1]);
    expect(order).toEqual(['slow', 'quick', 'last 1', 'last 2']);
  });

  test('a handle removes its own registration only; off removes them all', async () => {
    const [engine, handler] = [idle(), vi.fn()];
    const handle = engine.on(Events.STARTED, handler);
    engine.on(Events.STARTED, handler);
    engine.on(Events.STARTED({ every: 1 }), handler);
    handle[Symbol.dispose]();
    handle.remove();
    await engine.run([1]);
    expect(handler).toHaveBeenCalledTimes(2);
    expect([engine.has(Events.STARTED, handler), engine.has(Events.COMPLETED, handler)]).toEqual([true, false]);
    expect([engine.off(Events.STARTED, handler), engine.off(Events.STARTED, handler)]).toEqual([true, false]);
    expect(engine.has(Events.STARTED)).toBe(false);
  });

  test('during a firing, a removed handler is skipped and an added one waits for the next', async () => {
    const [engine, order] = [idle(), []];
    const first = engine.on(Events.ITERATION_STARTED, () => {
      first.remove();
      third.remove();
      engine.on(Events.ITERATION_STARTED, () => order.push('added'));
    });
    engine.on(Events.ITERATION_STARTED, () => order.push('second'));
    const third = engine.on(Events.ITERATION_STARTED, () => order.push('third'));
    await engine.run([1, 2]);
    expect(order).toEqual(['second', 'second', 'added']);
  });

  test('fireSync refuses a handler that returns a promise', () => {
    const [engine, event] = [idle(), defineEvent('backward')];
    engine.on(event, async function upload() {
      throw new Error('later');
    });
    expect(() => engine.fireSync(event)).toThrow(/"upload" of backward returned a promise/);
  });

  test('an observer is told of each call, with the wait for its promise, until removed', async () => {
    let now = 0;
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
    const [engine, calls] = [idle(), []];
    engine.on(Events.ITERATION_COMPLETED({ once: 2 }), function log() {
      now += 3;
    });
    const handle = engine.observeHandlers((name, event, ms) => calls.push([name, event, ms]));
    engine.on(Events.COMPLETED, () => Promise.resolve().then(() => (now += 5)), { name: 'save' });
    await engine.run([1, 2]);
    handle.remove();
    await engine.run([1, 2]);
    clock.mockRestore();
    expect(calls).toEqual([
      ['log', Events.ITERATION_COMPLETED, 3],
      ['save', Events.COMPLETED, 5],
    ]);
  });
});

test('the state holds the batch, the output, times and user fields', async () => {
  const engine = new Engine(({ state }, batch) => (state.sum += batch), { state: { sum: 0 } });
  const seen = [];
  engine.on(Events.ITERATION_COMPLETED, ({ state }) => seen.push([state.epochIteration, state.batch, state.output]));
  const data = [5, 6];
  const state = await engine.run(data, { maxEpochs: 2 });
  expect(seen).toEqual([
    [1, 5, 5],
    [2, 6, 11],
    [1, 5, 16],
    [2, 6, 22],
  ]);
  expect(state).toBeInstanceOf(State);
  expect(state.dataloader).toBe(data);
  expect(state.times.EPOCH_COMPLETED).toBeGreaterThan(0);
  expect(state.times.COMPLETED).toBeGreaterThan(state.times.EPOCH_COMPLETED);
  expect(`${state}`).toMatch(/^State:\n\titeration: 4\n.*\tdataloader: <Array>\n.*\tsum: 22\n$/s);
});
