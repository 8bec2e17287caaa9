import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { scratchDir, startProxy } from '../../../tooling/test-tools/src/index.ts';
import { LoggerGroup, ReportLogger } from '../src/index.ts';
import { diagonal, mlflow, useServer } from './mlflow-server.ts';
import { captureWarnings, logSteps, range, setEnv } from './support.ts';

describe.skipIf(!mlflow)('a real mlflow server with a file store', () => {
  const { api, runsOf, history, open, fetchArtifact, listArtifacts } = useServer('./store');
  const createExperiment = async (name, rest) => (await api('experiments/create', { name, ...rest })).experiment_id;
  const saying = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));
  let warnings;
  beforeEach(() => void (warnings = captureWarnings()));

  async function logRun(logger, from = 0, to = 3) {
    logSteps(logger, from, to);
    await logger.finalize('success');
    return logger;
  }

  test('names that it cannot hold are set aside, each with one warning, and the rest arrives once', async () => {
    const logger = open('clash');
    const long = '中'.repeat(200);
    logger.logHyperparams({ net: 'cnn', 'net/depth': 3, lr: 0.1 });
    logSteps(logger, 0, 300, (i) => ({ loss: i, 'val/f1': i, 'val/f1/cat': i, [long]: i, odd: NaN, last: i }));
    await logger.finalize('success');
    expect(await runsOf('clash')).toMatchObject([{ status: 'FINISHED', params: { net: 'cnn', lr: '0.1' } }]);
    for (const key of ['loss', 'val/f1', 'last']) expect(await history(logger, key)).toEqual(diagonal(300));
    expect(await history(logger, 'odd')).toHaveLength(300);
    expect(warnings).toEqual(
      saying(
        /parameter "net\/depth"/,
        /metric "val\/f1\/cat".*beside "val\/f1"/,
        /metric "中.*too long/,
        /In all, 601/,
      ),
    );
  });

  test('a deleted experiment is not retried, and gets the backlog once it is restored', async () => {
    const experiment_id = await createExperiment('deleted');
    await api('experiments/delete', { experiment_id });
    // The test's own time limit ends a logger that waits this out.
    const logger = await logRun(open('deleted', { timeoutSeconds: 1000 }));
    await logRun(logger, 3, 5);
    expect(warnings).toEqual(saying(/Stopped logging.*experiment "deleted" is deleted/, /3 metric/, /5 metric/));
    await api('experiments/restore', { experiment_id });
    await logger.finalize('success');
    expect(await history(logger)).toEqual(diagonal(5));
  });

  test('a run that is deleted while it goes on stops the delivery', async () => {
    const logger = await logRun(open('under way', { timeoutSeconds: 1000 }));
    await api('runs/delete', { run_id: logger.version });
    await logRun(logger, 3, 5);
    expect(warnings).toEqual(saying(/Stopped logging.*has been deleted/, /Not delivered.*2 metric values/));
  });

  test.each(['now', 'by the first release'])(
    'a deleted run, saved %s, goes on as a new one with its parameters',
    async (when) => {
      const first = open(when);
      first.logHyperparams({ lr: 0.1 });
      const state = structuredClone((await logRun(first)).stateDict());
      if (when !== 'now') for (const field of ['remote', 'hyperparams']) delete state.run[field];
      await api('runs/delete', { run_id: first.version });

      const second = open(when, { tags: { team: 'a' } });
      second.loadStateDict(state);
      await logRun(second, 3, 4);
      expect(await runsOf(when)).toMatchObject([
        { run_id: second.version, params: { lr: '0.1' }, tags: { team: 'a' } },
      ]);
      expect(warnings).toEqual(saying(`run ${first.version} is deleted. The run ${second.version} goes on`));
    },
  );

  test('MLFLOW_EXPERIMENT_ID chooses the experiment, unless the option does', async () => {
    setEnv({ MLFLOW_EXPERIMENT_ID: await createExperiment('by id') });
    const [byId, byName] = [await logRun(open()), await logRun(open('by name'))];
    expect(await runsOf('by id')).toMatchObject([{ run_id: byId.version }]);
    expect(await runsOf('by name')).toMatchObject([{ run_id: byName.version }]);
  });

  test('MLFLOW_RUN_ID goes to the first logger alone, and a resume finds that run without it', async () => {
    const { run } = await api('runs/create', { experiment_id: await createExperiment('project') });
    setEnv({ MLFLOW_RUN_ID: run.info.run_id });
    const [first, second] = [await logRun(open('script', { runName: 'mine' })), await logRun(open('script'))];
    const resumed = open('script');
    resumed.loadStateDict(first.stateDict());
    await logRun(resumed, 3, 5);
    expect(await runsOf('project')).toMatchObject([{ run_id: resumed.version, run_name: 'mine', status: 'FINISHED' }]);
    expect(await history(first)).toEqual(diagonal(5));
    expect(await runsOf('script')).toMatchObject([{ run_id: second.version }]);
    expect(warnings).toEqual([]);
  });

  test.each(['MLFLOW_RUN_ID', 'MLFLOW_EXPERIMENT_ID'])('a %s that does not exist is named', async (variable) => {
    setEnv({ [variable]: '404' });
    await logRun(open(undefined, { timeoutSeconds: 1000 }));
    expect(warnings).toEqual(saying(`404 of ${variable} does not exist`, /Not delivered/));
  });

  test('a group uploads its finished report, the configuration and any file, through a proxy too', async () => {
    const proxy = await startProxy();
    setEnv({ http_proxy: proxy.url, no_proxy: '', NO_PROXY: '' });
    const [page, file] = ['report.html', 'weights'].map((name) => join(scratchDir(), name));
    const bytes = randomBytes(3e6);
    writeFileSync(file, bytes);
    const logger = open('artifacts');
    const group = new LoggerGroup([logger, new ReportLogger({ file: page })]);
    group.logHyperparams({ optimizer: { lr: 0.1 }, 'a@b': true });
    group.logArtifact('models/1 é?.bin', file);
    await logRun(group);
    expect((await fetchArtifact(logger, 'report.html')).equals(readFileSync(page))).toBe(true);
    expect(JSON.parse(await fetchArtifact(logger, 'config.json'))).toEqual({ 'optimizer/lr': 0.1, 'a@b': true });
    expect((await fetchArtifact(logger, 'models/1 é?.bin')).equals(bytes)).toBe(true);
    expect(proxy.requests.filter((line) => line.startsWith('PUT'))).toHaveLength(3);
    expect(warnings).toEqual([]);
  });

  test.each([
    [false, []],
    [['config.json'], ['config.json']],
  ])('artifacts: %j uploads %j', async (artifacts, names) => {
    const logger = open('chosen', { artifacts });
    logger.logHyperparams({ lr: 1 });
    logger.logArtifact('test.ts', import.meta.filename);
    expect(await listArtifacts(await logRun(logger))).toEqual(names);
  });

  test('a file that is missing, or a store that the server does not serve, holds up nothing', async () => {
    await createExperiment('elsewhere', { artifact_location: scratchDir() });
    for (const name of ['missing', 'elsewhere']) {
      const logger = open(name);
      for (const i of range(0, name === 'missing' ? 1 : 2)) logger.logArtifact(`file${i}`, join(scratchDir(), 'none'));
      await logRun(logger);
      expect(await runsOf(name)).toMatchObject([{ status: 'FINISHED' }]);
    }
    expect(warnings).toEqual(saying(/Cannot upload "file0".*ENOENT/, /gets no artifacts.*--serve-artifacts/));
    expect(() => open('names').logArtifact('../up', 'file')).toThrow(/must be a relative path/);
  });
});
