import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { findTool, scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { logUniform, sweep, uniform, uniformInteger } from '../src/index.ts';
import { listTrials } from '../src/list-trials.ts';

const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
const optionsWith = (more) => ({
  dir: scratchDir(),
  trial: fixture('bowl.ts'),
  space: { x: [0, 3, 4] },
  monitor: 'loss',
  maxEpochs: 1,
  parallel: 2,
  log() {},
  ...more,
});
const callsOf = ({ trials }) => trials.map(({ dir }) => readFileSync(join(dir, 'calls'), 'utf8').trim().split('\n'));
const halved = { space: { x: [0, 3, 4, 9] }, maxEpochs: 4, halving: { factor: 2 } };
const HALVED_TABLE = `trial,status,epochs,x,loss,ranks,error
0,pruned,1,0,4,1,
1,success,4,3,0.25,1,
2,pruned,2,4,1,1,
3,pruned,1,9,7,1,
`;

function start(options, env) {
  const args = ['--conditions=@x/source', fixture('run-sweep.ts'), JSON.stringify(options)];
  const child = spawn(process.execPath, args, { detached: true, env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

test('a grid has every combination, and random draws are seeded, in range, and the same for a larger count', () => {
  expect(listTrials({ a: [1, 2], b: ['x', 'y', 'z'] }).map(({ a, b }) => a + b)).toEqual(
    '1x 1y 1z 2x 2y 2z'.split(' '),
  );
  const space = { lr: logUniform(1e-4, 1), drop: uniform(0.2, 0.4), depth: uniformInteger(1, 3) };
  const many = listTrials(space, 1000, 0);
  expect(listTrials(space, 5, 0)).toEqual(many.slice(0, 5));
  expect(listTrials(space, 5, 1)).not.toEqual(many.slice(0, 5));
  expect(many.filter(({ lr }) => lr < 1e-2).length / 1000).toBeCloseTo(0.5, 1);
  expect(many.every(({ lr, drop }) => lr >= 1e-4 && lr <= 1 && drop >= 0.2 && drop <= 0.4)).toBe(true);
  expect(new Set(many.map(({ depth }) => depth))).toEqual(new Set([1, 2, 3]));
  const drawn = listTrials({ a: [1, 2, 3, 4] }, 9, 0).map(({ a }) => a);
  expect(drawn.sort()).toEqual([1, 2, 3, 4]);
});

test('halving ends poor trials early and tells them so, and a finished sweep runs nothing again', async () => {
  const options = optionsWith({ ...halved, shared: { logs: true } });
  const result = await sweep(options);
  expect(readFileSync(result.table, 'utf8')).toBe(HALVED_TABLE);
  expect(readFileSync(result.best.checkpoint, 'utf8')).toBe('3');
  expect(readFileSync(result.report, 'utf8')).toContain('trial-2');
  expect(await sweep(options)).toEqual(result);
  expect(callsOf(result).map(String)).toEqual(['1,pruned', '1,2,4', '1,2,pruned', '1,pruned']);
  await expect(sweep({ ...options, space: { x: [0, 3, 5, 9] } })).rejects.toThrow('trials.2.x was 4 and is 5');
  await expect(sweep({ ...options, maxEpochs: 8 })).rejects.toThrow('rounds was [1,2,4] and is [1,2,4,8]');
});

test('a trial that fails in any way is recorded, and the others go on', async () => {
  const acts = ['throw', 'exit', 'hang up', 'NaN', 'die'];
  const result = await sweep(optionsWith({ space: { x: [0, 1, 2, 3, 4, 5] }, shared: { acts } }));
  expect(result.trials.map(({ error }) => error)).toEqual([
    '=no, "really"',
    ...['exit code 5', 'exit code 13', 'loss is NaN', 'SIGKILL'].map((text) => expect.stringContaining(text)),
    undefined,
  ]);
  expect(result).toMatchObject({ best: { id: 5 }, report: undefined });
  expect(callsOf(result).map(({ length }) => length)).toEqual([1, 1, 1, 1, 4, 1]);
  expect(readFileSync(result.table, 'utf8')).toContain(`0,failed,0,0,,,"'=no, ""really"""`);
  await expect(sweep(optionsWith({ space: { x: [0] }, shared: { acts } }))).rejects.toThrow('No trial succeeded');
});

test('killed three times, with or without its trials, it gives the table of an unbroken sweep', async () => {
  const options = optionsWith({ ...halved, shared: { delay: 100 } });
  for (const withTrials of [true, false, true]) {
    const child = start(options);
    await once(child.stderr, 'data');
    process.kill(withTrials ? -child.pid : child.pid, 'SIGKILL');
    await once(child, 'exit');
  }
  expect(readFileSync((await sweep(options)).table, 'utf8')).toBe(HALVED_TABLE);
});

test('two processes share the trials and repeat none, also as ranks of a job', async () => {
  const options = optionsWith({ ...halved, parallel: 1, shared: { delay: 200 } });
  const children = [0, 1].map((rank) => start(options, { RANK: rank, WORLD_SIZE: 2 }));
  const lines = await Promise.all(
    children.map(async ({ stderr }) => (await stderr.toArray()).join('').match(/Trial/g)),
  );
  const result = await sweep(options);
  expect(readFileSync(result.table, 'utf8')).toBe(HALVED_TABLE);
  expect(callsOf(result).flat()).toHaveLength(10);
  expect(lines[0].length + lines[1].length).toBe(10);
});

const mpiexec = findTool('mpiexec');
test.skipIf(!mpiexec)('a trial can run on several ranks', async () => {
  const { best } = await sweep(optionsWith({ space: { x: [3] }, launcher: [mpiexec, '-n', '2'] }));
  expect(best.metrics).toEqual({ loss: 1, ranks: 2 });
});

test('a mistake in the module or the monitor costs no trial, and a sweep with one round can grow', async () => {
  const options = optionsWith({ space: { x: uniformInteger(0, 9) }, trials: 1 });
  const broken = join(scratchDir(), 'broken.mjs');
  writeFileSync(broken, "import './nothing.js';");
  await expect(sweep({ ...options, trial: broken })).rejects.toThrow(/cannot use .*nothing\.js/s);
  await expect(sweep({ ...options, monitor: 'val/loss' })).rejects.toThrow('Its numbers were: loss, ranks');
  await sweep(options);
  expect(callsOf(await sweep({ ...options, trials: 2 }))).toEqual([['1', '1'], ['1']]);
});

test.each([
  [{ paralel: 2 }, 'Did you mean "parallel"'],
  [{ space: {} }, 'needs a parameter'],
  [{ space: { x: 3 } }, 'a list of values or a range'],
  [{ space: { x: Float64Array.of(1, 2) }, trials: 2 }, 'a list of values or a range'],
  [{ space: { x: [() => {}] } }, 'cannot go to another process'],
  [{ space: { x: uniform(0, 1) } }, 'has no grid'],
  [{ space: { x: uniform(0, 1) }, trials: 1e9 }, 'at most 10000'],
  [{ monitor: 'accuracy' }, 'which way'],
  [{ halving: { minEpochs: 2 } }, 'past maxEpochs'],
  [{ trial: () => {} }, 'path of a module'],
  [{ trial: 'none.js' }, 'no module'],
])('%o is refused', async (options, message) => {
  await expect(sweep(optionsWith(options))).rejects.toThrow(message);
});

test('no setting is drawn twice, whatever kind of range the space has', () => {
  const coarse = { at: (share) => Math.round(share * 2) };
  const spaces = [
    [{ depth: uniformInteger(4, 6), bias: [0, 1] }, 6],
    [{ depth: coarse, rate: uniform(1, 1), act: ['a', 'a', 'b'] }, 6],
  ];
  for (const [space, size] of spaces) {
    for (const count of [size, 50]) {
      const settings = listTrials(space, count, 0).map((params) => JSON.stringify(params));
      expect([settings.length, new Set(settings).size]).toEqual([size, size]);
    }
  }
});

test('a stored sweep that drew a setting twice keeps its trials, and goes on with new settings', async () => {
  const options = optionsWith({ space: { x: uniformInteger(0, 3) }, trials: 1 });
  await sweep(options);
  const file = join(options.dir, 'sweep.json');
  const stored = JSON.parse(readFileSync(file, 'utf8'));
  writeFileSync(file, JSON.stringify({ ...stored, trials: [...stored.trials, ...stored.trials] }));
  const [first, second] = listTrials(options.space, 2, 0);
  const { trials } = await sweep({ ...options, trials: 3 });
  expect(trials.map(({ params }) => params)).toEqual([first, first, second]);
});
