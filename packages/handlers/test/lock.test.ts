import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Events } from '@x/events';
import { expect, test } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { removeCheckpoints } from '../src/index.ts';
import { launch } from './launch.ts';
import { holder, toyRun } from './toy-run.ts';

test('a folder is refused while another process runs in it, and free the moment that one is killed', async () => {
  const dir = scratchDir();
  const { child, printed, ended } = launch('stay-in-run.ts', [dir]);
  await printed('running');
  const [second, before] = [toyRun(dir), readdirSync(dir)];
  await expect(second.checkpoint.resume()).rejects.toThrow(`Another process is using ${dir}`);
  await expect(second.checkpoint.save()).rejects.toThrow('Another process');
  await expect(second.run()).rejects.toThrow('Another process');
  expect([second.engine.state.iteration, readdirSync(dir)]).toEqual([0, before]);

  child.kill('SIGKILL');
  await ended;
  const third = toyRun(dir);
  expect(await third.checkpoint.resume()).toMatchObject({ iteration: 5 });
  expect(await third.run()).toMatchObject({ iteration: 15 });
});

test('removeCheckpoints deletes only checkpoints, and none while another process has the folder', async () => {
  const dir = scratchDir();
  const { child, printed, ended } = launch('stay-in-run.ts', [dir]);
  await printed('running');
  writeFileSync(join(dir, 'mine.safetensors'), '');
  const before = readdirSync(dir);
  await expect(removeCheckpoints(dir)).rejects.toMatchObject({ code: 'EBUSY' });
  expect(readdirSync(dir)).toEqual(before);

  child.kill('SIGKILL');
  await ended;
  for (const folder of [dir, join(dir, 'missing')]) await removeCheckpoints(folder);
  expect(readdirSync(dir)).toEqual(['mine.safetensors']);
});

test.each([
  ['ends', () => {}],
  ['is interrupted', (engine) => engine.interrupt()],
  ['throws', () => Promise.reject(new Error('mine'))],
])('the lock is given up when a run %s', async (_, act) => {
  const lockFile = join(scratchDir(), '.lock');
  const { engine, run } = toyRun(join(lockFile, '..'));
  let wasLocked;
  engine.on(Events.ITERATION_COMPLETED({ once: 7 }), () => ((wasLocked = existsSync(lockFile)), act(engine)));
  await run().catch(() => {});
  expect([wasLocked, existsSync(lockFile)]).toEqual([true, false]);
});

test('an optional part is loaded only if both sides have it', async () => {
  const dir = scratchDir();
  await toyRun(dir, { state: { dropped: holder(1), kept: holder(2) } }).run(1);
  const state = { kept: holder(0), added: holder(0) };
  await toyRun(dir, { state }).checkpoint.resume({ optional: ['dropped', 'kept', 'added'] });
  expect([state.kept.value, state.added.value]).toEqual([2, 0]);
});
