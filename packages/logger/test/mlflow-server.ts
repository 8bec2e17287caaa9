import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { afterAll, beforeAll, expect, vi } from 'vitest';
import { findTool, scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { MlflowLogger } from '../src/index.ts';
import { range } from './support.ts';

export const mlflow = findTool('mlflow');
export const until = (check) => vi.waitFor(check, { timeout: 100_000, interval: 200 });
export const diagonal = (to) => range(0, to).map((step) => [step, step]);

/** Runs a real server on loopback for the suite that calls this. */
export function useServer(store) {
  let cwd, port, trackingUri, server;

  async function start() {
    const flags = ['--host=127.0.0.1', `--port=${port}`, '--workers=1', `--backend-store-uri=${store}`];
    const env = { ...process.env, MLFLOW_DISABLE_TELEMETRY: 'true', MLFLOW_SERVER_ENABLE_JOB_EXECUTION: 'false' };
    server = spawn(mlflow, ['server', ...flags], { cwd, env, stdio: 'ignore', detached: true });
    await until(() => api('experiments/get?experiment_id=0'));
  }

  async function stop() {
    if (server.exitCode !== null || server.signalCode !== null) return;
    process.kill(-server.pid, 'SIGKILL');
    await once(server, 'exit');
    await until(() => expect(fetch(trackingUri)).rejects.toThrow());
  }

  async function api(endpoint, body) {
    const post = body && {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    };
    const response = await fetch(`${trackingUri}/api/2.0/mlflow/${endpoint}`, post);
    expect(response.status).toBe(200);
    return response.json();
  }

  async function runsOf(name) {
    const { experiment } = await api(`experiments/get-by-name?${new URLSearchParams({ experiment_name: name })}`);
    const { runs } = await api('runs/search', { experiment_ids: [experiment.experiment_id] });
    const byKey = (pairs = []) => Object.fromEntries(pairs.map(({ key, value }) => [key, value]));
    return runs.map(({ info, data }) => ({
      ...info,
      metrics: byKey(data.metrics),
      params: byKey(data.params),
      tags: byKey(data.tags),
    }));
  }

  async function history({ version }, key = 'loss') {
    const { metrics = [] } = await api(
      `metrics/get-history?run_id=${version}&metric_key=${encodeURIComponent(key)}&max_results=9999`,
    );
    return metrics.map(({ step, value }) => [step, Number(value)]).sort(([a], [b]) => a - b);
  }

  const open = (experimentName, options) =>
    new MlflowLogger({ trackingUri, experimentName, timeoutSeconds: 60, ...options });

  beforeAll(async () => {
    const probe = createServer().listen(0, '127.0.0.1');
    await once(probe, 'listening');
    port = probe.address().port;
    await once(probe.close(), 'close');
    [cwd, trackingUri] = [scratchDir(), `http://127.0.0.1:${port}`];
    await start();
  });
  afterAll(stop);

  const fetchArtifact = async ({ version }, name) =>
    Buffer.from(
      await (
        await fetch(`${trackingUri}/get-artifact?${new URLSearchParams({ run_id: version, path: name })}`)
      ).arrayBuffer(),
    );
  const listArtifacts = async ({ version }) =>
    ((await api(`artifacts/list?run_id=${version}`)).files ?? []).map(({ path }) => path);

  return { start, stop, api, runsOf, history, open, fetchArtifact, listArtifacts, address: () => trackingUri };
}
