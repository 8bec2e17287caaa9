import { chmodSync, copyFileSync, cpSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { defineEvent, Events } from '@x/events';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { Checkpoint, readCheckpoint } from '../src/index.ts';
import { launch } from './launch.ts';
import { holder, nd, toyRun } from './toy-run.ts';

const files = (dir) => readdirSync(dir).sort();
const iterations = (dir) => files(dir).map((name) => Number(/iteration-(\d+)/.exec(name)[1]));
const snapshot = (dir) => files(dir).map((name) => [name, readFileSync(join(dir, name), 'hex')]);
const scoresOnDisk = (dir) =>
  Promise.all(files(dir).map(async (name) => (await readCheckpoint(join(dir, name))).score));

function scoredRun(dir, scores, options) {
  const toy = toyRun(dir, { monitor: 'score', mode: 'max', keepLast: 0, ...options });
  toy.engine.on(Events.EPOCH_COMPLETED, ({ state }) => (state.metrics.score = scores[state.epoch - 1]));
  return toy;
}

async function finishedRun(options) {
  const dir = scratchDir();
  const toy = toyRun(dir, options);
  await toy.run();
  return { dir, ...toy };
}

describe('what is kept', () => {
  test.each([
    [{}, [10, 15]],
    [{ everyIterations: 4, keepLast: 3 }, [8, 12, 15]],
    [{ everyEpochs: 2, keepLast: Infinity }, [10, 15]],
    [{ everyIterations: 5, everyEpochs: 1 }, [10, 15]],
    [{ everySeconds: 1e-9 }, [14, 15]],
    [{ everySeconds: 1000 }, [15]],
  ])('%j leaves iterations %j', async (options, expected) => {
    expect(iterations((await finishedRun(options)).dir)).toEqual(expected);
  });

  test('scores NaN, 0.5, NaN, 0.7 leave only 0.7', async () => {
    const dir = scratchDir();
    await scoredRun(dir, [NaN, 0.5, NaN, 0.7]).run(4);
    expect(await scoresOnDisk(dir)).toEqual([0.7]);
  });

  test('the best two of 0.9 and 0.8, then after a restart 0.7 and 0.85, are 0.9 and 0.85', async () => {
    const [dir, scores] = [scratchDir(), [0.9, 0.8, 0.7, 0.85]];
    await scoredRun(dir, scores, { keepBest: 2 }).run(2);
    const { checkpoint, run } = scoredRun(dir, scores, { keepBest: 2 });
    await checkpoint.resume();
    await run(4);
    expect(await scoresOnDisk(dir)).toEqual([0.9, 0.85]);
    expect(checkpoint.best.map(({ score }) => score)).toEqual([0.9, 0.85]);
    expect(await readCheckpoint(dir, { which: 'best' })).toMatchObject({ file: checkpoint.best[0].file, epoch: 1 });
    expect(await readCheckpoint(dir)).toMatchObject({ file: checkpoint.last, epoch: 4 });
  });

  test('a score from a custom event is saved after the other handlers of the enclosing event', async () => {
    const [dir, validated, late] = [scratchDir(), defineEvent('validated'), holder(0)];
    const { engine, run } = toyRun(dir, { monitor: 'val/loss', scoreEvent: validated, keepLast: 1, state: { late } });
    const validate = (loss) => ((engine.state.metrics['val/loss'] = loss), engine.fire(validated));
    engine.on(Events.STARTED, () => validate(-1));
    engine.on(Events.ITERATION_COMPLETED({ every: 3 }), ({ state }) => validate(Math.abs(state.iteration - 6)));
    engine.on(Events.ITERATION_COMPLETED, ({ state }) => (late.value = state.iteration));
    await run();
    expect(iterations(dir)).toEqual([6, 15]);
    expect(await readCheckpoint(dir, { which: 'best' })).toMatchObject({ score: 0, state: { late: 6 } });
  });

  test('a changed monitor leaves the files ranked by the old one', async () => {
    const [dir, scores] = [scratchDir(), [0.9, 0.1, 0.05]];
    await scoredRun(dir, scores).run(1);
    const { checkpoint, run, messages } = scoredRun(dir, scores, { mode: 'min' });
    await checkpoint.resume();
    await run(3);
    expect(messages).toEqual([expect.stringMatching(/ranked its checkpoints by "score" \(max\)/)]);
    expect(await scoresOnDisk(dir)).toEqual([0.9, 0.05]);
  });

  test('a misspelt monitor lists the names there are', async () => {
    await expect(scoredRun(scratchDir(), [1], { monitor: 'scroe' }).run()).rejects.toThrow(
      /no "scroe"; it has "score"/,
    );
  });

  test.each([
    [{ every: 3 }, /no option "every"/],
    [{ everyIterations: 0 }, /everyIterations must be/],
    [{ monitor: 'accuracy' }, /set mode/],
    [{ keepBest: 2 }, /needs a monitor/],
    [{ keepLast: 0 }, /Nothing would be kept/],
    [{ state: { model: {} } }, /state.model must have stateDict/],
  ])('%j is refused at construction', (options, message) => {
    expect(() => new Checkpoint({ dir: 'unused', state: {}, ...options })).toThrow(message);
  });
});

describe('resume', () => {
  test('every save of a run, that of iteration 0 included, resumes to the same weights and epoch ends', async () => {
    const start = (dir) => {
      const ends = holder([]);
      const toy = toyRun(dir, { everyIterations: 1, everyEpochs: 1, state: { ends } });
      toy.engine.on(Events.EPOCH_COMPLETED, ({ state }) => ends.value.push(state.iteration));
      return { ...toy, ends };
    };
    const [dir, copies] = [scratchDir(), []];
    const copy = () => (copies.push(scratchDir()), cpSync(dir, copies.at(-1), { recursive: true }));
    const unbroken = start(dir);
    expect(await unbroken.checkpoint.resume()).toBeUndefined();
    await unbroken.checkpoint.save();
    unbroken.engine.on([Events.STARTED, Events.ITERATION_COMPLETED, Events.EPOCH_COMPLETED], copy, { last: true });
    await unbroken.run(2);
    expect(copies).toHaveLength(13);
    for (const folder of copies) {
      const resumed = start(folder);
      await resumed.checkpoint.resume();
      await resumed.run(2);
      expect([resumed.weights(), resumed.ends.value, files(folder)]).toEqual([unbroken.weights(), [5, 10], files(dir)]);
    }
  });

  test('falls back from a damaged file with a warning, and sets it aside', async () => {
    const first = await finishedRun();
    truncateSync(first.checkpoint.last, 500);
    const { checkpoint, run, messages, weights } = toyRun(first.dir);
    expect((await checkpoint.resume()).iteration).toBe(10);
    expect(messages).toEqual([expect.stringMatching(/iteration-15.* is damaged.*Falling back on .*iteration-10/)]);
    await run();
    expect(weights()).toEqual(first.weights());
    expect(files(first.dir)).toContain(`${basename(first.checkpoint.last)}.damaged`);
  });

  test('never starts afresh when all files are damaged', async () => {
    const { dir } = await finishedRun();
    for (const name of files(dir)) truncateSync(join(dir, name), 0);
    const before = snapshot(dir);
    await expect(toyRun(dir).checkpoint.resume()).rejects.toThrow(/Every checkpoint .* is damaged/);
    expect(snapshot(dir)).toEqual(before);
  });

  test("clears what a kill left, and nobody else's files", async () => {
    const { dir, checkpoint } = await finishedRun();
    const strangers = [
      'notes.txt',
      'best.safetensors',
      'a.0123456789ab.tmp',
      'checkpoint-000000-iteration-1.safetensors',
    ];
    const leftovers = [
      'checkpoint-000001-iteration-5.safetensors',
      'checkpoint-000004-iteration-20.safetensors.0123456789ab.tmp',
    ];
    for (const name of [...strangers, ...leftovers]) copyFileSync(checkpoint.last, join(dir, name));
    const second = toyRun(dir, { keepLast: 1 });
    await second.checkpoint.resume();
    await second.run(4);
    expect(files(dir)).toEqual([...strangers, basename(second.checkpoint.last)].sort());
  });

  test('refuses another model, other parts and a failed check before changing anything', async () => {
    const { dir } = await finishedRun({ state: { old: holder(1), picky: holder(2) } });
    const before = snapshot(dir);
    const model = holder({ 'dense/kernel': nd([0, 0, 0], [1, 3]), 'norm/gamma': nd([1]) });
    const picky = { ...holder(0), checkStateDict: () => expect.fail('not mine') };
    const { checkpoint, engine, loader } = toyRun(dir, { state: { model, picky, added: holder(3) } });
    const { message } = await checkpoint.resume().catch((error) => error);
    for (const line of [
      'no state for: added',
      'nothing here takes: old',
      'dense/kernel is [1, 2], but [1, 3] in the model',
      'norm/gamma [1] is missing',
      'dense/bias [1] is not in the model',
      'picky: not mine',
    ]) {
      expect(message).toContain(line);
    }
    expect([engine.state.iteration, loader.value.pass, snapshot(dir)]).toEqual([0, 0, before]);
    await checkpoint.resume({ skip: ['model', 'picky', 'added', 'old'] });
    expect([engine.state.iteration, picky.value]).toEqual([15, 0]);
  });

  test('fills a part whose arrays are made on first use', async () => {
    const { dir } = await finishedRun({ state: { moments: holder({ m: nd([1]) }) } });
    const moments = holder({});
    await toyRun(dir, { state: { moments } }).checkpoint.resume();
    expect(moments.value).toEqual({ m: nd([1]) });
  });

  test('warns of a changed environment', async () => {
    const { dir } = await finishedRun({ environment: { threads: 2, tensorflow: '2.18' } });
    const { checkpoint, messages } = toyRun(dir, { environment: { threads: 4, tensorflow: '2.18' } });
    await checkpoint.resume();
    expect(messages).toEqual([expect.stringMatching(/bit for bit: threads was 2 and is 4\.$/)]);
  });
});

describe("an earlier run's files", () => {
  test('are safe from a run that does not resume, and from an engine that starts over', async () => {
    const first = await finishedRun();
    const before = snapshot(first.dir);
    const second = toyRun(first.dir);
    await expect(second.checkpoint.save()).rejects.toThrow(/checkpoints of another run/);
    await expect(second.run()).rejects.toThrow(/checkpoints of another run/);
    await expect(first.run()).rejects.toThrow(/at iteration 15, but the engine is at 0/);
    expect([second.engine.state.iteration, snapshot(first.dir)]).toEqual([0, before]);
  });

  test('are safe from a second process that resumed the same folder', async () => {
    const { dir } = await finishedRun();
    const twins = [toyRun(dir), toyRun(dir)];
    for (const { checkpoint } of twins) await checkpoint.resume();
    await twins[0].run(4);
    await expect(twins[1].run(4)).rejects.toThrow(/another run/);
  });

  test.skipIf(process.platform === 'win32')('stay whole when a save does not fit', async () => {
    const dir = scratchDir();
    const { output } = await launch('outgrow-disk.ts', [dir], ['sh', '-c', 'ulimit -f 1024; exec "$@"', 'sh']).ended;
    expect(output).toMatch(/Cannot write .*iteration-10.*EFBIG.*raise the limit/);
    expect(iterations(dir)).toEqual([5]);
    expect((await readCheckpoint(dir)).iteration).toBe(5);
  });

  test('stay whole when the disk turns out to be full at the sync, and the next save works', async () => {
    const { dir, checkpoint } = await finishedRun({ keepLast: 1 });
    const before = snapshot(dir);
    await using handle = await open(checkpoint.last);
    const full = Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
    const sync = vi.spyOn(Object.getPrototypeOf(handle), 'sync').mockRejectedValueOnce(full);
    onTestFinished(() => sync.mockRestore());
    await expect(checkpoint.save()).rejects.toThrow(/The disk is full.*Earlier files are unchanged/);
    expect(snapshot(dir)).toEqual(before);
    expect([basename(await checkpoint.save())]).toEqual(files(dir));
  });
});

test('an unwritable folder is reported before the first step', async () => {
  const dir = scratchDir();
  writeFileSync(join(dir, 'file'), '');
  const { run, engine } = toyRun(join(dir, 'file/checkpoints'));
  await expect(run()).rejects.toThrow(/Cannot write checkpoints to .*path is a file/);
  expect(engine.state.iteration).toBe(0);
  // Permissions do not bind root.
  if (!process.getuid?.()) return;
  chmodSync(dir, 0o500);
  await expect(
    toyRun(dir)
      .run()
      .finally(() => chmodSync(dir, 0o700)),
  ).rejects.toThrow(/not writable/);
});
