import { createHash, randomBytes } from 'node:crypto';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { checkOptionNames } from '@x/options';
import { checkInteger, show } from '@x/options/values';
import { rootCause } from '@x/platform/proxy';
import { digestOfFile, parseChecksum, type Checksum } from './checksum.ts';
import { fetchChunks } from './fetch-chunks.ts';
import { progressBar, type DownloadProgress } from './progress.ts';

/** What `download` expects, and how it reports. */
export interface DownloadOptions {
  /** The algorithm and the digest in hex, as in `sha256:9f86d0...`. */
  checksum: `${'md5' | 'sha1' | 'sha256' | 'sha512'}:${string}`;
  /** A function to call as bytes arrive, or whether to show a line on stderr. The default is true. */
  progress?: boolean | ((progress: DownloadProgress) => void);
  /** Gives up after this many milliseconds in which nothing arrives. The default is 60,000. */
  timeout?: number;
  /** Cancels the download. */
  signal?: AbortSignal;
}

const MAX_TIMEOUT = 2 ** 31 - 1;

function parseAddress(url: string | URL): URL {
  const address = URL.canParse(String(url)) ? new URL(url) : undefined;
  if (!address || !['http:', 'https:'].includes(address.protocol)) {
    throw new TypeError(`download needs an address that starts with http:// or https://, not ${show(String(url))}.`);
  }
  if (address.username || address.password) {
    throw new TypeError('download cannot send a user name or password. Use a signed address instead.');
  }
  return address;
}

async function* verified(chunks: AsyncIterable<Uint8Array>, expected: Checksum): AsyncGenerator<Uint8Array> {
  const hash = createHash(expected.algorithm);
  for await (const chunk of chunks) {
    hash.update(chunk);
    yield chunk;
  }
  const digest = hash.digest('hex');
  if (digest !== expected.digest) throw new Error(`its ${expected.algorithm} is ${digest}, not ${expected.digest}`);
}

function explain(error: unknown, file: string): string {
  const { syscall } = error as NodeJS.ErrnoException;
  const reason = rootCause(error);
  if (syscall) return `${reason}. Check that ${file} can be written.`;
  return `${reason}. Try again, or fetch it another way and save it as ${file}.`;
}

/**
 * Downloads `url` to `file`, unless that has the checksum already. The file appears only when whole and verified.
 * Tells whether it had to download.
 */
export async function download(url: string | URL, file: string, options: DownloadOptions): Promise<boolean> {
  const checksum = parseChecksum(options?.checksum);
  checkOptionNames('download', options, ['checksum', 'progress', 'timeout', 'signal']);
  const { progress = true, timeout = 60_000, signal } = options;
  checkInteger('timeout', timeout, 1);
  const address = parseAddress(url);
  const partial = `${file}.${randomBytes(6).toString('hex')}.partial`;
  try {
    if ((await digestOfFile(file, checksum.algorithm)) === checksum.digest) return false;
    await mkdir(dirname(file), { recursive: true });
    const display = progress === true ? progressBar(basename(file)) : progress ? { update: progress } : undefined;
    const chunks = fetchChunks(address, { timeout: Math.min(timeout, MAX_TIMEOUT), signal, display });
    await writeFile(partial, verified(chunks, checksum), { flag: 'wx', flush: true });
    await rename(partial, file);
    return true;
  } catch (cause) {
    await rm(partial, { force: true }).catch(() => {});
    signal?.throwIfAborted();
    // The query is left out, since that of a signed address is a secret.
    throw new Error(`Cannot download ${address.origin}${address.pathname}: ${explain(cause, file)}`, { cause });
  }
}
