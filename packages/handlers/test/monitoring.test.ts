import { Writable } from 'node:stream';
import { defineEvent, Engine, Events } from '@x/events';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { Profiler, ProgressBar } from '../src/index.ts';

beforeEach(() => void vi.useFakeTimers({ toFake: ['performance', 'Date', 'setTimeout', 'clearTimeout'] }));
afterEach(() => void (vi.useRealTimers(), vi.unstubAllEnvs()));
const spend = (ms) => void vi.advanceTimersByTime(ms);

describe('ProgressBar', () => {
  function start(isTTY, options = {}, step = () => (spend(500), { loss: 0.123456 })) {
    let text = '';
    const write = (chunk, _encoding, done) => ((text += chunk), done());
    const stream = Object.assign(new Writable({ write }), { isTTY, columns: 120 });
    const engine = new Engine(step);
    new ProgressBar({ stream, ...options }).attach(engine);
    return { engine, text: () => text };
  }

  test('writes plain lines off a terminal, with metrics that later handlers add', async () => {
    const { engine, text } = start(false, { lineEverySeconds: 1 });
    engine.on(Events.EPOCH_COMPLETED, ({ state }) => Object.assign(state.metrics, { accuracy: 0.5, matrix: [[1]] }));
    await engine.run([1, 2, 3, 4], { maxEpochs: 2 });
    expect(text().split('\n')).toEqual([
      'Epoch 1/2 2/4 | 2.0 it/s | 3.0s left | loss=0.1235',
      'Epoch 1/2 4/4 | 2.0 it/s | took 2.0s | 2.0s left | loss=0.1235 accuracy=0.5000',
      'Epoch 2/2 2/4 | 2.0 it/s | 1.0s left | loss=0.1235 accuracy=0.5000',
      'Epoch 2/2 4/4 | 2.0 it/s | took 2.0s | loss=0.1235 accuracy=0.5000',
      '',
    ]);
  });

  test('counts only its own iterations in the rate of a resumed epoch', async () => {
    const { engine, text } = start(false, { metrics: [] });
    engine.loadStateDict({ iteration: 3, epochLength: 4, maxEpochs: 1 });
    await engine.run([1, 2, 3, 4]);
    expect(text()).toBe('Epoch 1/1 4/4 | 2.0 it/s | took 0.5s\n');
  });

  test('copes with data of unknown length, and reads metrics only to show them', async () => {
    const metrics = vi.fn(() => ({ seen: 3 }));
    const { engine, text } = start(false, { label: 'Testing', metrics });
    await engine.run([1, 2, 3].values());
    expect([text(), metrics.mock.calls.length]).toEqual(['Testing 3/3 | 2.0 it/s | took 1.5s | seen=3\n', 1]);
  });

  test('draws a bar on a terminal and takes it down when the run throws', async () => {
    vi.stubEnv('TERM', 'xterm');
    const { engine, text } = start(true, {}, (_, batch) => (batch ? spend(500) : expect.fail('broken step')));
    await expect(engine.run([1, 1, 0, 1])).rejects.toThrow('broken step');
    expect(text()).toContain(`Epoch 1/1 ${'█'.repeat(10)}${'░'.repeat(10)} 2/4 | 2.0 it/s | 1.0s left`);
    expect([text().endsWith('\x1b[2K'), vi.getTimerCount()]).toEqual([true, 0]);
  });
});

test('Profiler splits the time into data, step and handlers, counting nested ones once', async () => {
  const inner = defineEvent('inner');
  const engine = new Engine(() => (spend(10), engine.fireSync(inner)));
  const on = (event, name, handler, last = false) => engine.on(event, handler, { name, last });
  on(Events.STARTED, 'setUp', () => spend(50));
  on(Events.ITERATION_COMPLETED, 'earlier', () => spend(4));
  const profiler = new Profiler();
  profiler.attach(engine);
  on(inner, 'nested', () => spend(1));
  on(Events.ITERATION_STARTED, 'later', () => spend(7), true);
  on(Events.EPOCH_COMPLETED, 'validate', async () => (spend(100), await engine.fire(inner)));
  function* batches() {
    for (const batch of [1, 2]) yield (spend(3), batch);
  }
  await engine.run(batches());

  const { totalMs, data, step, handlers, otherMs } = profiler.profile;
  expect([totalMs, data.totalMs, step, otherMs]).toEqual([201, 6, { calls: 2, totalMs: 20, maxMs: 10 }, 0]);
  const times = Object.fromEntries(handlers.map(({ name, totalMs }) => [name, totalMs]));
  expect(times).toEqual({ validate: 100, setUp: 50, later: 14, earlier: 8, nested: 3 });
  expect(String(profiler)).toMatch(/^validate \(EPOCH_COMPLETED\) +100.0 +49.8% +1 /m);
});
