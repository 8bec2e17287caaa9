// Downloads a model from Hugging Face's hub into the cache that its Python libraries use too.
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type * as Hub from '@huggingface/hub';
import { download } from '@x/datamodule/download';
import { writeAtomically } from '@x/platform';
import { proxyDispatcher, rootCause } from '@x/platform/proxy';
import { architectureOf } from '../model/config.ts';
import { parseJson } from '../model/json.ts';
import {
  ADAPTER_CONFIG,
  ADAPTER_WEIGHTS,
  INDEX_FILE,
  noWeightsError,
  SIDE_FILES,
  unlessMissing,
  WEIGHTS_FILE,
} from './files.ts';

const SMALL_FILES = [...SIDE_FILES, INDEX_FILE, ADAPTER_CONFIG];
/** The files of sentence-transformers' modules. */
const OF_A_MODULE = /^\d+_\w+\/(config\.json|model\.safetensors)$/;
const COMMIT = /^[0-9a-f]{40}$/;
const TIMEOUT = 60_000;

const isOn = (variable: string): boolean => /^(1|on|yes|true)$/i.test(process.env[variable] ?? '');

/** The folder of one revision, in the cache. */
export async function fromHub(name: string, revision: string): Promise<string> {
  const hub = await import('@huggingface/hub');
  const root = join(hub.getHFHubCachePath(), hub.getRepoFolderName({ name, type: 'model' }));
  const ref = join(root, 'refs', revision);
  const known = COMMIT.test(revision) ? revision : (await unlessMissing(readFile(ref, 'utf8')))?.trim();
  const cached =
    known && (await hasWeights(join(root, 'snapshots', known))) ? join(root, 'snapshots', known) : undefined;
  // Another program may have fetched only the files that it needed. The cache notes those that the hub does not have.
  const isSettled = (file: string): boolean =>
    existsSync(join(cached!, file)) || existsSync(join(root, '.no_exist', known!, file));
  const isOffline = isOn('HF_HUB_OFFLINE') || isOn('TRANSFORMERS_OFFLINE');
  if (cached && (isOffline || SMALL_FILES.every(isSettled))) return cached;

  const notHere = `There is no folder ${name}, and it is not in the cache`;
  if (isOffline) throw new Error(`${notHere}. HF_HUB_OFFLINE forbids downloading it.`);
  try {
    const access = {
      hubUrl: (process.env.HF_ENDPOINT || hub.HUB_URL).replace(/\/+$/, ''),
      accessToken: await token(),
      fetch: viaProxy,
    };
    const commit = cached
      ? known!
      : (await hub.modelInfo({ ...access, name, revision, additionalFields: ['sha'] })).sha;
    if (!COMMIT.test(commit)) throw new Error('its answer names no commit');
    await fetchSnapshot(hub, { ...access, repo: name, revision: commit }, root);
    if (commit !== revision) await writeAtomically(ref, [new TextEncoder().encode(commit)]);
    return join(root, 'snapshots', commit);
  } catch (cause) {
    if (cached) return cached;
    const status = (cause as { statusCode?: number }).statusCode ?? 0;
    const reason = [401, 403, 404].includes(status)
      ? `it answered ${status}. Check the name. For a private or gated model, accept its terms and set HF_TOKEN.`
      : status || cause instanceof TypeError
        ? `${rootCause(cause)}.`
        : (cause as Error).message;
    throw new Error(`${notHere}. Downloading it from the hub failed: ${reason}`, { cause });
  }
}

const viaProxy: typeof fetch = async (address, options) =>
  fetch(address, { signal: AbortSignal.timeout(TIMEOUT), ...options, dispatcher: await proxyDispatcher() });

async function token(): Promise<string | undefined> {
  if (isOn('HF_HUB_DISABLE_IMPLICIT_TOKEN')) return undefined;
  const { HF_TOKEN, HF_TOKEN_PATH, HF_HOME, XDG_CACHE_HOME } = process.env;
  const file =
    HF_TOKEN_PATH || join(HF_HOME || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'huggingface'), 'token');
  return (HF_TOKEN || (await unlessMissing(readFile(file, 'utf8'))))?.trim() || undefined;
}

/** The files that hold the weights, once the small files are there. */
async function weightFilesIn(folder: string, has: (file: string) => boolean): Promise<string[]> {
  if (!has('config.json')) return [ADAPTER_WEIGHTS];
  if (has(WEIGHTS_FILE) || !has(INDEX_FILE)) return [WEIGHTS_FILE];
  const shards = Object.values(parseJson(await readFile(join(folder, INDEX_FILE)), INDEX_FILE).weight_map ?? {});
  if (shards.every((shard) => /^\w[\w.-]*$/.test(String(shard)))) return [...new Set(shards as string[])];
  throw new Error(`${INDEX_FILE} names a file outside the model's folder.`);
}

async function hasWeights(folder: string): Promise<boolean> {
  const has = (file: string): boolean => existsSync(join(folder, file));
  return (await weightFilesIn(folder, has)).every(has);
}

type Source = { hubUrl: string; accessToken: string | undefined; fetch: typeof fetch; repo: string; revision: string };

async function fetchSnapshot(hub: typeof Hub, source: Source, root: string): Promise<void> {
  const folder = join(root, 'snapshots', source.revision);
  const listed = new Map<string, Hub.ListFileEntry>();
  for await (const entry of hub.listFiles({ ...source, recursive: true })) listed.set(entry.path, entry);

  async function fetchFile(path: string): Promise<void> {
    const [{ lfs }, file] = [listed.get(path)!, join(folder, path)];
    if (existsSync(file)) return;
    if (!lfs)
      return writeAtomically(file, [
        new Uint8Array(await (await hub.downloadFile({ ...source, path }))!.arrayBuffer()),
      ]);
    // The hub's library neither resumes a large file nor checks it.
    await download(`${source.hubUrl}/${source.repo}/resolve/${source.revision}/${path}`, file, {
      checksum: `sha256:${lfs.oid}`,
      headers: source.accessToken ? { authorization: `Bearer ${source.accessToken}` } : {},
      progress: !isOn('HF_HUB_DISABLE_PROGRESS_BARS'),
    });
  }

  for (const path of SMALL_FILES) if (listed.has(path)) await fetchFile(path);
  // A model that cannot be opened is refused before its weights are fetched.
  if (listed.has('config.json')) architectureOf(parseJson(await readFile(join(folder, 'config.json')), 'config.json'));
  const weights = await weightFilesIn(folder, (file) => listed.has(file));
  if (!weights.every((file) => listed.has(file))) throw noWeightsError('It', [...listed.keys()]);
  for (const path of listed.keys()) if (OF_A_MODULE.test(path)) await fetchFile(path);
  for (const path of weights) await fetchFile(path);

  const absent = join(root, '.no_exist', source.revision);
  await mkdir(absent, { recursive: true });
  for (const path of SMALL_FILES) if (!listed.has(path)) await writeFile(join(absent, path), '');
}
