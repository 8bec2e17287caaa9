import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { finishRun, runExample, startExample } from './run-example.ts';

const TRIALS = Number(process.env.X_TRAIN_TEST_TRIALS ?? 3);
const read = (...path) => readFileSync(join(...path), 'utf8');

test(
  'a sweep that is killed three times gives the table of an unbroken one',
  { timeout: TRIALS * 45_000 },
  async () => {
    const [whole, killed] = [scratchDir(), scratchDir()];
    const args = ['--trials', TRIALS, '--halving', 3, '--epochs', 3, '--parallel', 2, '--batch-size', 128, '--resume'];
    const timeout = TRIALS * 25_000;
    expect(await runExample([...args, '--out', whole], { timeout })).toMatchObject({ code: 0 });
    const table = read(whole, 'trials.csv');
    expect(table.match(/,success,3,/g)).toHaveLength(Math.ceil(TRIALS / 3));
    expect(table.match(/,pruned,1,/g)).toHaveLength(TRIALS - Math.ceil(TRIALS / 3));

    for (const kill of [0, 1, 2]) {
      const { child, output, ended } = startExample([...args, '--out', killed], { detached: true });
      while (!output.stderr.includes('Trial') && child.exitCode === null) await setTimeout(10);
      await setTimeout(300 * kill);
      process.kill(kill === 1 ? child.pid : -child.pid, 'SIGKILL');
      expect((await ended).code).toBe('SIGKILL');
    }
    const { stdout } = await runExample([...args, '--out', killed], { timeout });
    expect(read(killed, 'trials.csv')).toBe(table);
    const best = /trial-\d+/.exec(stdout)[0];
    expect(read(killed, best, 'metrics.csv')).toBe(read(whole, best, 'metrics.csv'));
    expect(read(killed, 'report.html')).toContain(best);
  },
);

test("flags override a file's values, and the file that a run writes repeats it", async () => {
  const [dir, first, second] = [scratchDir(), scratchDir(), scratchDir()];
  const yaml = '\uFEFF# Saved on Windows\r\nepochs: 1\r\nlr: 1e-3\r\nbatch-size: 512\r\nshuffle: no\r\n';
  writeFileSync(join(dir, 'mine.yaml'), yaml, 'utf16le');
  const run = await finishRun(first, ['--lr', 0.02, '--config', join(dir, 'mine.yaml')]);
  const written = JSON.parse(read(first, 'config.json'));
  expect(written).toMatchObject({ task: 'digits', epochs: 1, lr: 0.02, batchSize: 512, shuffle: false, compile: true });
  const again = await finishRun(second, ['--config', join(first, 'config.json')]);
  expect([again.csv, again.weights]).toEqual([run.csv, run.weights]);
});

test.each([
  ['{ "learning": 1 }', [], 'names "learning", which digits does not have'],
  ['lr: 0,01', [], 'gives lr the value "0,01". It must be a number above 0'],
  ['task: text', [], '--file'],
  ['task: text', ['digits'], 'is for the task text'],
  ['{ "lr": 1, "lr": 2 }', [], 'must be unique'],
  ['sweep: [epochs=1]', [], 'cannot vary epochs'],
  ['parallel: 2', [], 'is for a sweep'],
])('the file %s is refused in one line', async (text, words, message) => {
  const cwd = scratchDir();
  writeFileSync(join(cwd, 'config'), text);
  const { code, stderr } = await runExample([...words, '--config', 'config'], { cwd });
  expect([code, stderr.split('\n').length, stderr]).toEqual([1, 2, expect.stringContaining(message)]);
});
