import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { loadTokenizer } from '@x/model-io/text';
import { useRuntime } from '@x/tfjs-backend';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { loadPretrained } from '../src/index.ts';
import { toyFolder, writeFiles } from './toy.ts';

await useRuntime({ device: 'cpu', threads: 1 });
afterEach(() => vi.unstubAllEnvs());

const COMMIT = 'c0ffee'.padEnd(40, '0');

/** Serves a folder as `team/toy`, as the hub does. The first download of the weights breaks off half way. */
async function startHub(folder, { token } = {}) {
  const files = new Map(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]));
  const requests = [];
  const server = createServer(({ url, headers }, response) => {
    const path = new URL(url, 'http://hub').pathname;
    requests.push({ path, range: headers.range });
    const json = (value, status = 200) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    if (!path.includes('/team/toy/') || (token && headers.authorization !== `Bearer ${token}`))
      return json({ error: 'Not found' }, 401);
    if (path.includes('/revision/')) return json({ id: 'team/toy', sha: COMMIT });
    const entryOf = ([name, bytes]) => {
      const lfs = name.endsWith('.safetensors') ? { oid: createHash('sha256').update(bytes).digest('hex') } : undefined;
      return { type: 'file', path: name, size: bytes.length, lfs };
    };
    if (path.includes('/tree/')) return json([...files].map(entryOf));
    const bytes = files.get(path.split(`/resolve/${COMMIT}/`)[1]);
    const [start, end] = /(\d+)-(\d*)/
      .exec(headers.range ?? '0-')
      .slice(1)
      .map((place) => (place ? Number(place) : bytes.length - 1));
    const range = {
      'content-range': `bytes ${start}-${end}/${bytes.length}`,
      'content-length': end - start + 1,
      etag: '"1"',
    };
    response.writeHead(headers.range ? 206 : 200, range);
    if (headers.range || !path.endsWith('.safetensors')) return response.end(bytes.subarray(start, end + 1));
    response.write(bytes.subarray(0, bytes.length >> 1), () => setTimeout(() => response.destroy(), 100));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => (server.close(), server.closeAllConnections()));
  const home = scratchDir();
  const unset = [
    'HF_HUB_OFFLINE',
    'TRANSFORMERS_OFFLINE',
    'HF_TOKEN',
    'HF_TOKEN_PATH',
    'HF_HUB_CACHE',
    'HUGGINGFACE_HUB_CACHE',
  ];
  for (const name of [...unset, 'http_proxy', 'https_proxy', 'HTTP_PROXY', 'HTTPS_PROXY']) vi.stubEnv(name, undefined);
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${server.address().port}`);
  vi.stubEnv('HF_HOME', home);
  vi.stubEnv('HF_HUB_DISABLE_PROGRESS_BARS', '1');
  return { requests, home, root: join(home, 'hub', 'models--team--toy') };
}

it('downloads what a model needs, resumes, and then asks no more', async () => {
  const folder = await toyFolder('llama', { files: { 'modeling.py': 'import os', 'pytorch_model.bin': 'pickle' } });
  const { requests, root } = await startHub(folder);
  const model = await loadPretrained('team/toy');
  expect(model.folder).toBe(join(root, 'snapshots', COMMIT));
  expect(readdirSync(model.folder).sort()).toEqual([
    'config.json',
    'model.safetensors',
    'tokenizer.json',
    'tokenizer_config.json',
  ]);
  expect(
    readFileSync(join(model.folder, 'model.safetensors')).equals(readFileSync(join(folder, 'model.safetensors'))),
  ).toBe(true);
  expect(requests.at(-1).range).toMatch(/^bytes=[1-9]\d+-$/);
  expect((await loadTokenizer(model.folder)).hasChatTemplate).toBe(true);

  requests.length = 0;
  for (const name of ['team/toy', `team/toy@${COMMIT}`]) expect((await loadPretrained(name)).folder).toBe(model.folder);
  expect(requests).toEqual([]);

  // As when another program has fetched only the weights.
  rmSync(join(model.folder, 'tokenizer.json'));
  await loadPretrained('team/toy');
  expect(readdirSync(model.folder)).toContain('tokenizer.json');
  expect(requests.filter(({ path }) => path.endsWith('.safetensors'))).toEqual([]);
});

it('follows the token and the offline switch', async () => {
  const { requests, home } = await startHub(await toyFolder('bert'), { token: 'hf_test' });
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  await expect(loadPretrained('team/toy')).rejects.toThrow('HF_HUB_OFFLINE');
  expect(requests).toEqual([]);
  vi.stubEnv('HF_HUB_OFFLINE', '0');
  await expect(loadPretrained('team/toy')).rejects.toThrow(/no folder team\/toy.*401.*HF_TOKEN/);
  writeFiles(home, { token: 'hf_test\n' });
  expect((await loadPretrained('team/toy')).config.model_type).toBe('bert');
});

it('fetches no weights of a model that it cannot open', async () => {
  const { requests } = await startHub(await toyFolder('bert', { quantization_config: {} }));
  await expect(loadPretrained('team/toy')).rejects.toThrow('quantized');
  expect(requests.filter(({ path }) => path.endsWith('.safetensors'))).toEqual([]);
});
