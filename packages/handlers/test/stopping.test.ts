import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Engine, Events } from '@x/events';
import { describe, expect, test } from 'vitest';
import { findTool, scratchDir } from '../../../tooling/test-tools/src/index.ts';
import {
  EarlyStopping,
  getStopReason,
  readCheckpoint,
  StopOnNonFinite,
  StopOnSignal,
  TimeLimit,
} from '../src/index.ts';
import { launch } from './launch.ts';
import { holder, nd, toyRun } from './toy-run.ts';

async function unbrokenWeights() {
  const { run, weights } = toyRun(scratchDir());
  await run();
  return weights();
}

describe('EarlyStopping', () => {
  /** The model holds the number of the last epoch it trained in. */
  function start(scores, options = {}, dir = scratchDir()) {
    const net = holder(0);
    const stopping = new EarlyStopping({ monitor: 'loss', patience: 2, restoreBest: net, ...options });
    const toy = toyRun(dir, { state: { net, stopping } });
    toy.engine.on(Events.EPOCH_COMPLETED, ({ state }) => (state.metrics.loss = scores[(net.value = state.epoch) - 1]));
    stopping.attach(toy.engine);
    const outcome = () => [toy.engine.state.epoch, net.value, getStopReason(toy.engine)];
    return { ...toy, stopping, outcome };
  }

  test.each([
    [[0.9, 0.5, 0.6, 0.7, 0.1], {}, [4, 2, 'early-stopping']],
    [[0.9, 0.95, 0.5, 0.6], {}, [4, 3, undefined]],
    [[1, 1, 1, 0], {}, [3, 1, 'early-stopping']],
    [[NaN, 0.5, NaN, NaN, 0], {}, [4, 2, 'early-stopping']],
    [[1, 0.95, 0.92, 0], { minDelta: 0.1 }, [3, 1, 'early-stopping']],
    [[1, 2, 2.05, 1, 9], { mode: 'max', minDelta: 0.1 }, [4, 2, 'early-stopping']],
    [[1, 2, 3, 0], { restoreBest: undefined }, [3, 3, 'early-stopping']],
  ])('scores %j with %j end as [epoch, weights, reason] %j', async (scores, options, expected) => {
    const { run, outcome } = start(scores, options);
    await run(scores.length);
    expect(outcome()).toEqual(expected);
  });

  test.each([3, 6, 11, 16, 99])('a run that dies at iteration %i ends as an unbroken one', async (once) => {
    const [scores, dir] = [[0.9, 0.5, 0.6, 0.7, 0.1], scratchDir()];
    const first = start(scores, {}, dir);
    first.engine.on(Events.ITERATION_STARTED({ once }), () => Promise.reject(new Error('died')));
    await first.run(5).catch(() => {});
    const second = start(scores, {}, dir);
    await second.checkpoint.resume();
    await second.run(5);
    expect(second.outcome()).toEqual([4, 2, 'early-stopping']);
    expect(second.stopping.best).toEqual({ score: 0.5, epoch: 2, iteration: 10 });
    expect((await readCheckpoint(dir)).state.net).toBe(4);
  });

  test('forgets an earlier run when the engine starts over', async () => {
    const engine = new Engine(() => {}, { logger: { info() {}, warn() {} } });
    let scores = [1, 2];
    engine.on(Events.EPOCH_COMPLETED, ({ state }) => (state.metrics.loss = scores[state.epoch - 1]));
    new EarlyStopping({ monitor: 'loss', patience: 1 }).attach(engine);
    await engine.run([0], { maxEpochs: 2 });
    expect(getStopReason(engine)).toBe('early-stopping');
    scores = [9, 8, 7];
    engine.state.maxEpochs = null;
    await engine.run([0], { maxEpochs: 3 });
    expect([engine.state.epoch, getStopReason(engine)]).toEqual([3, undefined]);
  });

  test('refuses bad options and the state of another monitor', () => {
    expect(() => new EarlyStopping({ monitor: 'loss' })).toThrow(/patience/);
    const saved = new EarlyStopping({ monitor: 'a', mode: 'max', patience: 1 }).stateDict();
    expect(() => new EarlyStopping({ monitor: 'loss', patience: 1 }).loadStateDict(saved)).toThrow(/watched "a"/);
  });
});

describe('StopOnNonFinite', () => {
  test.each([NaN, Infinity, -Infinity])('stops at a loss of %d and saves nothing more', async (bad) => {
    const dir = scratchDir();
    const { engine, run, checkpoint } = toyRun(dir, { everyIterations: 1, keepLast: 1 }, (i) => (i === 7 ? bad : 1));
    new StopOnNonFinite().attach(engine);
    await run();
    expect([engine.state.iteration, getStopReason(engine), await checkpoint.save()]).toEqual([
      7,
      'non-finite',
      undefined,
    ]);
    expect((await readCheckpoint(dir)).iteration).toBe(6);
  });

  test.each([
    [true, 6],
    [false, 15],
  ])('with checkWeights %s, weights that go bad at iteration 7 leave iteration %i', async (checkWeights, saved) => {
    const [dir, extra] = [scratchDir(), holder({ best: Infinity, layers: [nd([1])] })];
    const { engine, run, messages } = toyRun(dir, { everyIterations: 1, keepLast: 1, state: { extra } });
    engine.on(Events.ITERATION_STARTED({ once: 7 }), () => extra.value.layers[0].data.fill(NaN));
    new StopOnNonFinite({ checkWeights }).attach(engine);
    await run();
    expect((await readCheckpoint(dir)).iteration).toBe(saved);
    expect(messages.join().includes('extra/layers/0 holds NaN')).toBe(checkWeights);
  });

  test('reads a bare number or what getLoss gives, and never passes over an output without a loss', async () => {
    const run = async (step, options) => {
      const engine = new Engine(step, { logger: { info() {}, warn() {} } });
      new StopOnNonFinite(options).attach(engine);
      return (await engine.run([1, NaN, 1])).iteration;
    };
    expect(await run((_, batch) => batch)).toBe(2);
    expect(await run((_, batch) => [batch], { getLoss: ([loss]) => loss })).toBe(2);
    await expect(run((_, batch) => [batch])).rejects.toThrow(/pass getLoss/);
  });
});

test('a run cut by the time limit after every iteration ends as an unbroken one', async () => {
  const dir = scratchDir();
  for (let expected = 1; expected <= 15; expected++) {
    const { engine, checkpoint, run } = toyRun(dir);
    new TimeLimit({ seconds: 1e-9 }).attach(engine);
    await checkpoint.resume();
    await run();
    expect([engine.state.iteration, getStopReason(engine)]).toEqual([expected, 'time-limit']);
    await checkpoint.save();
  }
  const { checkpoint, run, weights } = toyRun(dir);
  await checkpoint.resume();
  await run();
  expect(weights()).toEqual(await unbrokenWeights());
});

describe.skipIf(process.platform === 'win32')('StopOnSignal', () => {
  test.each([
    ['term', 143],
    ['echo', 130],
    ['return', 130],
  ])('%s: saves the iteration, flushes, exits with %i and resumes exactly', async (scenario, exitCode) => {
    const dir = scratchDir();
    const { code, output } = await launch('signalled.ts', [dir, scenario]).ended;
    expect(output).toContain('flushed after signal');
    expect([code, output.includes('returned with 0 listeners')]).toEqual([exitCode, scenario === 'return']);
    const { checkpoint, run, weights } = toyRun(dir);
    expect((await checkpoint.resume()).iteration).toBe(7);
    await run();
    expect(weights()).toEqual(await unbrokenWeights());
  });

  test('a second signal exits at once', async () => {
    const { child, printed, ended } = launch('signalled.ts', [scratchDir(), 'stuck']);
    await printed('stuck');
    child.kill('SIGINT');
    await printed('Send it again');
    while (child.kill('SIGINT')) await setTimeout(100);
    expect(await ended).toEqual({ code: 130, output: expect.not.stringContaining('flushed') });
  });

  test('listens only during a run, and leaves its error alone', async () => {
    const before = process.listenerCount('SIGTERM');
    const engine = new Engine((_, batch) => batch());
    new StopOnSignal().attach(engine);
    const count = () => process.listenerCount('SIGTERM') - before;
    expect([count(), (await engine.run([count])).output, count()]).toEqual([0, 1, 0]);
    await expect(engine.run([() => Promise.reject(new Error('broken step'))])).rejects.toThrow('broken step');
    expect(count()).toBe(0);
  });
});

test.skipIf(!findTool('mpiexec'))('two ranks with no shared folder stop, save, fail and resume together', async () => {
  const root = scratchDir();
  const { code, output } = await launch('on-ranks.ts', [root], [findTool('mpiexec'), '-n', '2']).ended;
  expect(code, output).toBe(143);
  const reports = [0, 1].map((rank) => JSON.parse(readFileSync(join(root, `${rank}.json`), 'utf8')));
  for (const report of reports) {
    expect(report).toMatchObject({
      limit: ['time-limit', 1],
      resumedAt: 1,
      weights: await unbrokenWeights(),
      timed: '2.safetensors',
      nan: ['non-finite', 4],
      early: ['early-stopping', 10],
      failure: expect.stringContaining('another run'),
      signal: ['signal', 7],
    });
  }
  expect(reports.map(({ progress }) => progress.length)).toEqual([3, 0]);
  expect(readdirSync(join(root, 'rank-0/signal')).at(-1)).toMatch(/iteration-7/);
  expect(existsSync(join(root, 'rank-1'))).toBe(false);
});

test('the best state is fetched before it is kept', async () => {
  const engine = new Engine(({ state }) => void (state.metrics.loss = Math.abs(state.epoch - 2)));
  let epoch = 0;
  const restoreBest = {
    beforeStateDict: async () => (epoch = await setTimeout(1, engine.state.epoch)),
    stateDict: () => epoch,
    loadStateDict: (best) => (epoch = best),
  };
  new EarlyStopping({ monitor: 'loss', patience: 5, restoreBest }).attach(engine);
  await engine.run([1], { maxEpochs: 4 });
  expect(epoch).toBe(2);
});
