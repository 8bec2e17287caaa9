import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { samplesIn } from '../../../tooling/docs-samples/test/find-samples.ts';
import { diagonal, mlflow, until, useServer } from './mlflow-server.ts';
import { captureWarnings, logSteps, range } from './support.ts';

describe.skipIf(!mlflow)('a real mlflow server', () => {
  const { start, stop, runsOf, history, open, address } = useServer('sqlite:///runs.db');

  test('gets a whole run that is larger than one request may be', async () => {
    const warnings = captureWarnings();
    const name = "digits & é's?";
    const tags = Object.fromEntries(range(0, 120).map((i) => [`tag${i}`, `${i}`]));
    const logger = open(name, { runName: 'first', tags });
    logger.logHyperparams({ optimizer: { lr: 0.1 }, many: Object.fromEntries(range(0, 120).entries()) });
    logSteps(logger, 0, 2100);
    for (const [step, odd] of [NaN, Infinity, -Infinity].entries()) logger.logMetrics({ odd }, step);
    await logger.finalize('success');

    const [run, ...others] = await runsOf(name);
    expect(others).toEqual([]);
    expect(run).toMatchObject({ run_id: logger.version, run_name: 'first', status: 'FINISHED', tags });
    expect(run.end_time).toBeGreaterThan(run.start_time);
    expect(run.params).toMatchObject({ 'optimizer/lr': '0.1', 'many/119': '119' });
    expect(Object.keys(run.params)).toHaveLength(121);
    expect(await history(logger)).toEqual(diagonal(2100));
    // The server's SQL store is what turns the infinities into the largest doubles.
    expect((await history(logger, 'odd')).map(([, value]) => value)).toEqual([
      NaN,
      Number.MAX_VALUE,
      -Number.MAX_VALUE,
    ]);
    expect(warnings).toEqual([]);
  });

  test("gets the run of the manual's program", async () => {
    const page = readFileSync(new URL('../../../docs/reference/logging.md', import.meta.url), 'utf8');
    const { code } = samplesIn('', page).find(({ code }) => code.includes('new MlflowLogger'));
    const env = { ...process.env, MLFLOW_TRACKING_URI: address() };
    const flags = ['--conditions=@x/source', '--input-type=module'];
    execFileSync(process.execPath, flags, { input: code, env, cwd: import.meta.dirname });
    expect(await runsOf('digits')).toMatchObject([{ status: 'FINISHED', metrics: { 'train/loss': 0.01 } }]);
  });

  test('accepts what we make of any name and of long values', async () => {
    const warnings = captureWarnings();
    const names = ['a@b', 'a#b', '../up', '/root', 'a//b/', '.', 'é中', '😀', '\ud800', 'a\n', 'x'.repeat(999)];
    const logger = open('names');
    logger.logMetrics(Object.fromEntries(names.map((name, i) => [name, i])));
    logger.logHyperparams({ '': 'empty', long: `a${'😀'.repeat(4000)}` });
    await logger.finalize('aborted');
    const [{ metrics, params, status }] = await runsOf('names');
    const keys = ['a_b', 'a_b_2', '_/up', '_/root', 'a/_/b/_', '_', 'é中', '__2', '__3', 'a_', 'x'.repeat(240)];
    expect(metrics).toEqual(Object.fromEntries(keys.map((key, i) => [key, i])));
    expect([params, status]).toEqual([{ _: 'empty', long: `a${'😀'.repeat(2999)}_` }, 'KILLED']);
    expect(warnings).toEqual([expect.stringContaining('first 6000 characters of "long"')]);
  });

  test('has the same run after a resume, with no step twice', async () => {
    const warnings = captureWarnings();
    const first = open('resume');
    first.logHyperparams({ lr: 0.1, epochs: 1 });
    logSteps(first, 0, 5);
    // Taken before the server has heard of the run.
    const state = structuredClone(first.stateDict());
    logSteps(first, 5, 8);
    await first.finalize('failed');
    expect(await runsOf('resume')).toMatchObject([{ status: 'FAILED' }]);

    const second = open('resume');
    second.loadStateDict(state);
    second.logHyperparams({ lr: 0.1, epochs: 2 });
    logSteps(second, 5, 12);
    await second.finalize('success');
    expect(await runsOf('resume')).toMatchObject([
      { run_id: first.version, status: 'FINISHED', params: { lr: '0.1', epochs: '1' } },
    ]);
    expect(await history(second)).toEqual(diagonal(12));
    expect(warnings).toEqual([
      expect.stringContaining('"epochs" keeps its first value'),
      expect.stringContaining('"loss" up to step 7'),
    ]);
  });

  test('gets everything once it is started again, also from a job that ended meanwhile', async () => {
    const warnings = captureWarnings();
    const survivor = open('outage');
    logSteps(survivor, 0, 5);
    survivor.save();
    await until(async () => expect(await history(survivor)).toHaveLength(5));

    await stop();
    logSteps(survivor, 5, 10);
    await survivor.save();
    const ended = open('ended', { timeoutSeconds: 0.2 });
    logSteps(ended, 0, 3);
    const state = structuredClone(ended.stateDict());
    await ended.finalize('aborted');
    expect(warnings).toContainEqual(expect.stringMatching(/Cannot log to MLflow .*ECONNREFUSED/));
    expect(warnings).toContainEqual(expect.stringMatching(/Not delivered .*3 metric values.*KILLED/));

    await start();
    const resumed = open('ended');
    resumed.loadStateDict(state);
    logSteps(resumed, 3, 6);
    logSteps(survivor, 10, 15);
    await Promise.all([survivor.finalize('success'), resumed.finalize('success')]);
    expect([await history(survivor), await history(resumed)]).toEqual([diagonal(15), diagonal(6)]);
    expect(await runsOf('outage')).toMatchObject([{ status: 'FINISHED' }]);
    expect(warnings).toContainEqual(expect.stringContaining('answers again'));
  });
});
