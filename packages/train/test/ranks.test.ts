import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readCheckpoint } from '@x/handlers';
import { beforeAll, describe, expect, test } from 'vitest';
import { findTool, scratchDir } from '../../../tooling/test-tools/src/index.ts';

const mpiexec = process.env.X_TRAIN_TEST_MPIEXEC ?? findTool('mpiexec');

function launch(ranks, fixture, ...args) {
  const node = [process.execPath, '--conditions=@x/source', fileURLToPath(new URL(fixture, import.meta.url)), ...args];
  const [program, ...rest] = ranks === 1 ? node : [mpiexec, '-n', String(ranks), ...node];
  return spawnSync(program, rest, { encoding: 'utf8', timeout: 110_000 });
}

const nearly = (values) => values.map((value) => expect.closeTo(value, 4));

test.each(mpiexec ? [1, 2] : [1])('SIGTERM to one of %i ranks saves, aborts the logs and exits', async (ranks) => {
  const dir = scratchDir();
  const { status, stderr } = launch(ranks, 'fixtures/signalled.ts', dir);
  expect(status, stderr).toBe(143);
  for (let rank = 0; rank < ranks; rank++) expect(readFileSync(join(dir, `rank-${rank}`), 'utf8')).toBe('aborted 7');
  expect((await readCheckpoint(join(dir, 'checkpoints'))).iteration).toBe(7);
});

describe.skipIf(!mpiexec)('on two ranks', () => {
  const dirs = { two: scratchDir(), one: scratchDir() };
  let first, second, alone;

  function run(ranks, dir, ...args) {
    const { status, stderr } = launch(ranks, 'fixtures/on-ranks.ts', dir, ...args);
    expect(status, stderr).toBe(0);
    return JSON.parse(readFileSync(join(dir, 'seen.json'), 'utf8'));
  }

  beforeAll(() => {
    [first, second] = run(2, dirs.two);
    [alone] = run(1, dirs.one, dirs.two);
  });

  test('both end with the same weights, statistics, metrics and predictions', () => {
    const ended = ({ batchNorm, ...rest }) => ({ ...rest, whole: batchNorm.whole, resumed: batchNorm.resumed });
    expect(ended(second)).toEqual(ended(first));
  });

  test('a run with batch norm, dropout, accumulation and EMA resumes bit for bit', () => {
    expect(first.batchNorm.stops).toEqual([3, 5, 9]);
    expect(first.batchNorm.resumed).toEqual(first.batchNorm.whole);
  });

  test('their checkpoint, with gradients pending, resumes on one rank', () => {
    expect(alone.worldSize.resumed.weights).toEqual(nearly(alone.worldSize.whole.weights));
    expect(first.worldSize.whole.weights).toEqual(nearly(alone.worldSize.whole.weights));
  });

  test('metrics and predictions are those of one rank, also when a rank has no sample', () => {
    for (const name of ['nine', 'one']) {
      expect(first.evaluation[name]['test/confusion']).toEqual(alone.evaluation[name]['test/confusion']);
      expect(first.evaluation[name]['test/loss']).toBeCloseTo(alone.evaluation[name]['test/loss'], 6);
    }
    expect(first.evaluation.mean).toBe(3);
    expect(first.evaluation.predictions).toEqual(nearly(alone.evaluation.predictions));
    expect(first.evaluation.unsharded).toEqual(nearly(alone.evaluation.predictions));
  });

  test('compiled steps train as eager ones do on one rank', () => {
    expect(first.compiled[0]).toEqual(nearly(alone.compiled[1]));
  });

  test('outputs with weights of their own, and logged values, are those of one rank', () => {
    expect(first.twoHeads).toHaveLength(32);
    expect(first.twoHeads).toEqual(nearly(alone.twoHeads));
  });

  test('a loss that is a sum, and weights that some or all ranks leave unused, train as on one rank', () => {
    expect(first.sums).toEqual(nearly(alone.sums));
    expect(first.sums.at(-1)).toBe(1);
  });

  test('prepareData runs once, and a batch of one sample trains as on one rank', () => {
    expect(second.prepareData.seen).toBe('once');
    expect(first.prepareData.weights).toEqual(nearly(alone.prepareData.weights));
  });

  test("early stopping, and one rank's time limit or NaN, end both at one iteration", () => {
    expect(first.earlyStopping).toMatchObject({ stopReason: 'early-stopping', iteration: 10 });
    expect(first.timeLimit).toMatchObject({ stopReason: 'time-limit', iteration: 1 });
    expect(first.nonFinite).toContain('at iteration 4');
  });
});
