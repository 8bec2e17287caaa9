import { existsSync, readdirSync } from 'node:fs';
import { Events } from '@x/events';
import { expect, test } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { readCheckpoint } from '../src/index.ts';
import { launch } from './launch.ts';
import { largeRun } from './toy-run.ts';

const filesOf = (dir) => readdirSync(dir).filter((name) => name !== '.lock');

test('a large state is written while training goes on, as it was at the save', async () => {
  const dir = scratchDir();
  const { engine, checkpoint, run, live } = largeRun(dir, { keepLast: Infinity });
  const seen = [];
  engine.on(Events.ITERATION_COMPLETED({ once: 6 }), () => seen.push(checkpoint.last));
  engine.on(Events.COMPLETED, () => seen.push(existsSync(checkpoint.last)), { last: true });
  await run(2);
  expect(seen).toEqual([undefined, true]);
  expect(live[0]).toBe(10);
  const { iteration, state } = await readCheckpoint(`${dir}/${filesOf(dir)[0]}`);
  expect([iteration, state.shared[0], state.large[0], filesOf(dir).length]).toEqual([5, 5, 5, 2]);
});

test('a large part that may share its arrays is written before training goes on', async () => {
  const { engine, checkpoint, run, large } = largeRun(scratchDir());
  large.givesCopies = false;
  let seen;
  engine.on(Events.EPOCH_STARTED({ once: 2 }), () => ((seen = checkpoint.last), engine.interrupt()));
  await run(2);
  expect(seen).toContain('iteration-5');
});

test('an error waits for the file, and the best score counts one that is under way', async () => {
  const dir = scratchDir();
  const { engine, checkpoint, run } = largeRun(dir, { monitor: 'loss', keepLast: 0 });
  engine.on(Events.EPOCH_COMPLETED, ({ state }) => (state.metrics.loss = state.epoch));
  engine.on(Events.ITERATION_COMPLETED({ once: 11 }), () => Promise.reject(new Error('mine')));
  await expect(checkpoint.whileLocked(run)).rejects.toThrow('mine');
  expect(filesOf(dir)).toEqual(['checkpoint-000001-iteration-5.safetensors']);
  expect(checkpoint.best).toMatchObject([{ score: 1 }]);
});

test.skipIf(process.platform === 'win32')('a write that fails ends the run, and leaves nothing behind', async () => {
  const dir = scratchDir();
  const { output } = await launch('large-run.ts', [dir], ['sh', '-c', 'ulimit -f 2048; exec "$@"', 'sh']).ended;
  expect(output).toContain('ulimit -f');
  expect(filesOf(dir)).toEqual([]);
});

test(
  'twenty kills, before, in and after writes, end in the bits of an unbroken run',
  { timeout: 240_000 },
  async () => {
    const dir = scratchDir();
    for (let kill = 0; kill < 20; kill++) {
      const { child, ended, printed } = launch('large-run.ts', [dir, 'slowly']);
      // Every other run gets a file to the disk, and is killed in the one after.
      await printed(kill % 2 ? 'saved' : 'trained');
      await new Promise((resolve) => setTimeout(resolve, 5 * kill));
      child.kill('SIGKILL');
      await ended;
    }
    const { epoch } = await readCheckpoint(dir);
    expect(epoch).toBeGreaterThanOrEqual(10);
    const [resumed, whole] = [largeRun(dir), largeRun(scratchDir(), { everyEpochs: 1000 })];
    await resumed.checkpoint.resume();
    for (const { run } of [resumed, whole]) await run(epoch + 1);
    expect([resumed.weights(), resumed.live[0], resumed.large.stateDict()[0]]).toEqual([
      whole.weights(),
      whole.live[0],
      whole.live[0],
    ]);
    expect(filesOf(dir)).toHaveLength(2);
  },
);
