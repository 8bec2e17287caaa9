import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { inspect } from 'node:util';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startProxy } from '../../../tooling/test-tools/src/index.ts';
import { MlflowLogger } from '../src/index.ts';
import { captureWarnings, fixture, launch, logSteps, range, setEnv } from './support.ts';

const ANSWERS = {
  experiment: { experiment_id: '1' },
  run: { info: { run_id: 'run', artifact_uri: 'mlflow-artifacts:/1/run' } },
};

/** Takes every request, unless `fault` answers [status, body, headers] or 'hang'. */
async function mockServer(fault = () => undefined, port = 0) {
  const taken = [];
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    const body = request.method === 'POST' ? await json(request) : (request.resume(), {});
    const failure = fault({ url, headers, body });
    if (failure === 'hang') return;
    if (!failure) taken.push({ url, headers, body });
    const [status, answer, answerHeaders] = failure || [200, ANSWERS];
    response.writeHead(status, answerHeaders).end(typeof answer === 'string' ? answer : JSON.stringify(answer));
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  const steps = () => taken.flatMap(({ body }) => body.metrics ?? []).map(({ step }) => step);
  return { host, trackingUri: `http://${host}`, taken, steps };
}

let warnings;
beforeEach(() => {
  warnings = captureWarnings();
  for (const name of ['URI', 'TOKEN', 'USERNAME', 'PASSWORD']) setEnv({ [`MLFLOW_TRACKING_${name}`]: undefined });
});

async function logRun(options, steps = 3) {
  const logger = new MlflowLogger(options);
  logSteps(logger, 0, steps);
  await logger.finalize('success');
  return logger;
}

describe('the address', () => {
  test('may have a port that browsers block, and a workspace', async () => {
    setEnv({ MLFLOW_WORKSPACE: 'team-a' });
    const { trackingUri, taken, steps } = await mockServer(undefined, 10_080);
    await logRun({ trackingUri });
    expect(steps()).toEqual([0, 1, 2]);
    expect(new Set(taken.map(({ headers }) => headers['x-mlflow-workspace']))).toEqual(new Set(['team-a']));
  });

  test('has no default', () => {
    expect(() => new MlflowLogger()).toThrow(/set trackingUri or MLFLOW_TRACKING_URI/);
  });

  test("comes from MLflow's variables, and may have a path", async () => {
    const { trackingUri, taken } = await mockServer();
    setEnv({ MLFLOW_TRACKING_URI: `${trackingUri}/team/`, MLFLOW_EXPERIMENT_NAME: 'a&b' });
    await logRun();
    expect(taken[0].url).toBe('/team/api/2.0/mlflow/experiments/get-by-name?experiment_name=a%26b');
  });
});

describe('a proxy', () => {
  beforeEach(() => {
    for (const name of ['http_proxy', 'https_proxy', 'no_proxy'])
      setEnv({ [name]: undefined, [name.toUpperCase()]: undefined });
  });

  test.each([
    ['HTTP_PROXY', (url) => ({ HTTP_PROXY: url }), true],
    ['http_proxy without a scheme', (url) => ({ http_proxy: new URL(url).host }), true],
    ['HTTPS_PROXY alone', (url) => ({ HTTPS_PROXY: url }), false],
    ['NO_PROXY', (url) => ({ HTTP_PROXY: url, NO_PROXY: 'localhost, 127.0.0.1' }), false],
  ])('plain HTTP follows %s', async (_, variables, isUsed) => {
    const [{ trackingUri, steps, taken }, proxy] = [await mockServer(), await startProxy()];
    setEnv(variables(proxy.url));
    await logRun({ trackingUri });
    expect(steps()).toEqual([0, 1, 2]);
    expect(proxy.requests).toHaveLength(isUsed ? taken.length : 0);
  });

  test('HTTPS asks HTTPS_PROXY for a tunnel', async () => {
    const [{ host }, proxy] = [await mockServer(), await startProxy()];
    setEnv({ HTTPS_PROXY: proxy.url });
    await logRun({ trackingUri: `https://${host}`, timeoutSeconds: 1 });
    expect(proxy.requests[0]).toBe(`CONNECT ${host}`);
    expect(warnings[0]).toContain('Proxy response (403)');
  });
});

describe('credentials', () => {
  const basic = (login) => `Basic ${Buffer.from(login).toString('base64')}`;
  const logins = [
    [{ MLFLOW_TRACKING_TOKEN: 's3cret\n' }, '', 'Bearer s3cret'],
    [{ MLFLOW_TRACKING_USERNAME: 'me', MLFLOW_TRACKING_PASSWORD: 's3creté' }, '', basic('me:s3creté')],
    [{ MLFLOW_TRACKING_TOKEN: 'other' }, 'me:s3cret%40@', basic('me:s3cret@')],
    [{}, 'me:s3cret%@', basic('me:s3cret%')],
  ];

  test.each(logins)('%o and %j are sent', async (variables, login, header) => {
    const { host, taken } = await mockServer();
    setEnv(variables);
    await logRun({ trackingUri: `http://${login}${host}` });
    expect([...new Set(taken.map(({ headers }) => headers.authorization))]).toEqual([header]);
  });

  test.each(logins)('%o and %j never show, even if the server repeats them', async (variables, login, header) => {
    const encoded = header.split(' ')[1];
    const decoded = header.startsWith('Basic') ? Buffer.from(encoded, 'base64') : '';
    const { host } = await mockServer(() => [401, { message: `bad login ${header} ${decoded}` }]);
    setEnv(variables);
    const logger = new MlflowLogger({ trackingUri: `http://${login}${host}`, timeoutSeconds: 5 });
    logger.logMetrics({ loss: 1 });
    await vi.waitFor(() => expect(warnings[0]).toMatch(/401: bad login.*set MLFLOW_TRACKING_TOKEN/), 10_000);
    const shown = inspect([warnings, logger, logger.stateDict()], { depth: null, showHidden: true });
    // Ends the retries.
    logger.loadStateDict(new MlflowLogger({ trackingUri: `http://${host}` }).stateDict());
    expect(shown).not.toContain('s3cret');
    expect(shown).not.toContain(encoded);
  });

  test.each([
    [{}, 'http://me:s3cret#@127.0.0.1', /percent-encoded/],
    [{}, 'http://me:1/s3cret@127.0.0.1', /percent-encoded/],
    [{}, 'postgresql://me:s3cret@127.0.0.1', /http:\/\/ or https/],
    [{ MLFLOW_TRACKING_TOKEN: 's3cret\nmore' }, 'http://127.0.0.1', /one line/],
    [{ MLFLOW_TRACKING_PASSWORD: 's3cret' }, 'http://127.0.0.1', /needs both/],
  ])('%o with %s is refused without showing them', (variables, trackingUri, message) => {
    setEnv(variables);
    expect(() => new MlflowLogger({ trackingUri })).toThrow(message);
    expect(() => new MlflowLogger({ trackingUri })).not.toThrow(/s3cret/);
  });
});

describe('delivery', () => {
  test.each([
    ['a server error', [503, 'busy']],
    ['a rate limit', [429, {}]],
    ['a login page', [200, '<html>']],
    ['a redirect', [307, '', { location: '/login' }]],
  ])('tries again after %s, and warns once', async (_, failure) => {
    let failures = 2;
    const { trackingUri, steps, taken } = await mockServer(({ body }) => body.metrics && failures-- > 0 && failure);
    await logRun({ trackingUri });
    expect(steps()).toEqual([0, 1, 2]);
    expect(taken.at(-1).body.status).toBe('FINISHED');
    expect(warnings).toEqual([expect.stringContaining('Cannot log'), expect.stringContaining('answers again')]);
  });

  test('gives up on a request that gets no answer, and makes it again', async () => {
    let isAway = true;
    const { trackingUri, steps } = await mockServer(() => isAway && 'hang');
    const logger = new MlflowLogger({ trackingUri, timeoutSeconds: 0.3 });
    expect(logger.logMetrics({ loss: 0 })).toBeUndefined();
    await vi.waitFor(() => expect(warnings[0]).toContain('no answer in time'), 10_000);
    await logger.finalize('success');
    expect(warnings[1]).toMatch(/Not delivered.*1 metric values.*FINISHED/);
    isAway = false;
    await vi.waitFor(async () => (await logger.finalize('success'), expect(steps()).toContain(0)), 10_000);
  });

  test('keeps the newest values when the backlog is full, and counts the rest', async () => {
    const { trackingUri, steps } = await mockServer();
    await logRun({ trackingUri, maxBacklog: 10 }, 25);
    expect(steps()).toEqual(range(15, 25));
    expect(warnings).toEqual([expect.stringContaining('oldest are dropped'), expect.stringContaining('15 values')]);
  });

  test.each([400, 500])(
    'a value that always gets %i is set aside, and the rest of its batch arrives',
    async (status) => {
      const { trackingUri, steps } = await mockServer(
        ({ body }) => body.metrics?.some(({ step }) => step === 7) && [status, { message: 'no' }],
      );
      await logRun({ trackingUri }, 1002);
      expect(steps()).toEqual(range(0, 1002).filter((step) => step !== 7));
      expect(warnings).toEqual([
        expect.stringContaining('refuses the metric "loss"'),
        expect.stringContaining('In all, 1 '),
      ]);
    },
  );

  test('nothing is set aside while the server can store nothing', async () => {
    let failures = 6;
    const full = [500, { error_code: 'INTERNAL_ERROR', message: 'No space left' }];
    const { trackingUri, steps } = await mockServer(({ url }) => url.endsWith('log-batch') && failures-- > 0 && full);
    await logRun({ trackingUri }, 1);
    expect(steps()).toEqual([0]);
    expect(warnings).toEqual([expect.stringContaining('No space left'), expect.stringContaining('answers again')]);
  });

  test.each([
    ['seconds', () => '1'],
    ['a date', () => new Date(Date.now() + 2000).toUTCString()],
  ])('waits out a Retry-After in %s, even in finalize', async (_, header) => {
    const times = [];
    const { trackingUri, steps } = await mockServer(
      () => times.push(Date.now()) === 1 && [429, {}, { 'retry-after': header() }],
    );
    const logger = new MlflowLogger({ trackingUri });
    logger.logMetrics({ loss: 1 });
    await vi.waitFor(() => expect(warnings).toHaveLength(1), 10_000);
    await logger.finalize('success');
    expect(times[1] - times[0]).toBeGreaterThan(950);
    expect(steps()).toEqual([0]);
  });

  test('an upload that keeps failing is given up, after the status has arrived', async () => {
    const { trackingUri, taken } = await mockServer(({ url }) => url.includes('mlflow-artifacts') && [503, {}]);
    const logger = new MlflowLogger({ trackingUri });
    logger.logHyperparams({ lr: 1 });
    await logger.finalize('success');
    expect(taken.at(-1).body.status).toBe('FINISHED');
    expect(warnings).toContainEqual(expect.stringContaining('Cannot upload "config.json"'));
    expect(warnings).not.toContainEqual(expect.stringContaining('Not delivered'));
  });

  test('the longest names and values stay under 1 MB a request', async () => {
    const { trackingUri, taken, steps } = await mockServer();
    const logger = new MlflowLogger({ trackingUri });
    logger.logHyperparams(Object.fromEntries(range(0, 30).map((i) => ['中'.repeat(300) + i, '\x01'.repeat(6000)])));
    logSteps(logger, 1e15, 1e15 + 1000, () => ({ ['中'.repeat(300)]: -Number.MAX_VALUE }));
    await logger.finalize('success');
    expect([steps().length, taken.flatMap(({ body }) => body.params ?? []).length]).toEqual([1000, 30]);
    const batches = taken.filter(({ url }) => url.endsWith('log-batch'));
    expect(Math.max(...batches.map(({ headers }) => +(headers['content-length'] ?? 0)))).toBeLessThan(1e6);
  });

  test('other ranks, and a run that logged nothing, send nothing', async () => {
    const { trackingUri, taken } = await mockServer();
    await logRun({ trackingUri }, 0);
    setEnv({ RANK: '1' });
    const logger = await logRun({ trackingUri });
    logger.logHyperparams({ lr: 1 });
    await logger.finalize('success');
    expect(taken).toEqual([]);
  });

  test('a program that forgets to finalize ends, and says what is missing', async () => {
    const { trackingUri } = await mockServer(() => [503, {}]);
    const { code, output } = await launch(fixture('job.ts'), ['forgetToFinalize', trackingUri]).ended;
    expect(output).toMatch(/Not delivered.*3 metric values/);
    expect(code).toBe(0);
  });
});
