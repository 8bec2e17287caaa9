import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { readCheckpoint } from '@x/train';
import { beforeAll, describe, expect, test } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { finishRun, mpiexec, runExample, startExample } from './run-example.ts';

const SAMPLES = { train: 1437, val: 180, test: 180 };

async function expectOneLine(args, message, options) {
  const { code, stdout, stderr } = await runExample(args, options);
  expect([code, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(/^error: .*\n$/);
  expect(stderr).toContain(message);
}

describe('a run with the defaults', () => {
  const cwd = scratchDir();
  const out = join(cwd, 'runs/digits/1');
  const read = (name) => readFileSync(join(out, name), 'utf8');
  beforeAll(async () => expect(await runExample([], { cwd })).toMatchObject({ code: 0 }));

  test('reaches 0.97 on our kernels, and writes every output', () => {
    const { metrics, ...summary } = JSON.parse(read('summary.json'));
    expect(summary).toEqual({
      backend: 'cpu',
      executor: 'cpu',
      device: 'cpu',
      compiled: true,
      worldSize: 1,
      iterations: 450,
      samples: SAMPLES,
    });
    expect(metrics['test/accuracy']).toBeGreaterThanOrEqual(0.97);
    expect(read('metrics.csv')).toMatch(/^step,.*val\/accuracy.*test\/accuracy/);
    expect(read('report.html')).toContain('test/confusion');
    expect(readdirSync(join(out, 'tensorboard')).join()).toContain('events.out.tfevents');
    // The last two, and the best if it is another.
    expect([2, 3]).toContain(readdirSync(join(out, 'checkpoints')).length);
  });

  test('is not overwritten, nor resumed with other settings', async () => {
    const contents = () =>
      readdirSync(out, { recursive: true }).flatMap((name) => (name.includes('.') ? read(name) : []));
    const before = contents();
    await expectOneLine(['--out', out], 'Add --resume');
    const changed = ['--out', out, '--resume', '--device', 'cpu', '--lr', 0.5, '--no-shuffle'];
    await expectOneLine(changed, '--lr was 0.01 and is 0.5; --shuffle was true and is false');
    expect(contents()).toEqual(before);
  });

  test('trains no more when it is resumed, and writes the same again', async () => {
    const before = ['summary.json', 'metrics.csv', 'model.safetensors'].map(read);
    const { code, stdout, stderr } = await runExample(['--resume'], { cwd });
    expect([code, stdout, stderr]).toEqual([
      0,
      expect.stringContaining('digits/1'),
      expect.not.stringContaining('Epoch'),
    ]);
    expect(['summary.json', 'metrics.csv', 'model.safetensors'].map(read)).toEqual(before);
  });
});

test("--help lists the run's flags and the DataModule's", async () => {
  const { code, stdout } = await runExample(['--help']);
  expect(code).toBe(0);
  for (const flag of ['--checkpoint-every', '--batch-size', '--no-shuffle']) expect(stdout).toContain(flag);
});

test.each([
  [['--epoch', '3'], '--epochs'],
  [['--batch-size', '0'], 'at least 1'],
  [['digit'], 'The tasks are: digits'],
])('%j gives one line', (args, message) => expectOneLine(args, message, { cwd: scratchDir() }));

// Set X_TRAIN_TEST_KILLS for a longer trial.
const kills = Number(process.env.X_TRAIN_TEST_KILLS ?? 2);

test('killed again and again, it ends as an unbroken run does', { timeout: 60_000 * (kills + 1) }, async () => {
  const args = [
    '--epochs',
    2 * kills + 1,
    '--threads',
    1,
    '--accumulate',
    2,
    '--ema',
    0.9,
    '--checkpoint-every',
    7,
    '--resume',
  ];
  const [whole, out] = [await finishRun(scratchDir(), args), scratchDir()];
  for (let kill = 0; kill < kills; kill++) {
    const { child, output, ended } = startExample([...args, '--out', out]);
    while (child.exitCode === null && !output.stderr.includes('Epoch')) await setTimeout(5);
    await setTimeout((37 * kill + 20) % 100);
    child.kill('SIGKILL');
    expect(await ended).toMatchObject({ code: 'SIGKILL' });
  }
  expect((await readCheckpoint(join(out, 'checkpoints'))).iteration).toBeGreaterThanOrEqual(42);
  const resumed = await finishRun(out, args);
  expect({ ...resumed, stderr: '' }).toEqual({ ...whole, stderr: '' });
  const steps = resumed.csv.split('\n').flatMap((line) => /^(\d+),\d/.exec(line)?.[1] ?? []);
  expect(steps.map(Number)).toEqual(Array.from({ length: whole.summary.iterations }, (_, i) => i + 1));
});

test.skipIf(!mpiexec)('1, 2 and 3 ranks give the same weights, and test each sample once', async () => {
  const args = ['--epochs', 1, '--threads', 1, '--dropout', 0, '--batch-size', 179];
  const alone = await finishRun(scratchDir(), args);
  for (const ranks of [2, 3]) {
    const { summary, weights, stderr } = await finishRun(scratchDir(), args, { ranks });
    expect(summary).toMatchObject({ compiled: true, worldSize: ranks, samples: SAMPLES });
    expect(summary.metrics['test/accuracy']).toBe(alone.summary.metrics['test/accuracy']);
    expect(stderr.match(/Epoch 1\/1 9\/9/g)).toHaveLength(1);
    for (const [name, { data }] of Object.entries(alone.weights)) {
      expect(Math.max(...data.map((value, i) => Math.abs(value - weights[name].data[i]))), name).toBeLessThan(1e-4);
    }
  }
});
