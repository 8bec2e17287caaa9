import { mkdir, open, rm } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { checkOptionNames } from '@x/options';
import { checkInteger, show } from '@x/options/values';
import { renameFile } from '@x/platform';
import { rootCause } from '@x/platform/proxy';
import retry from 'p-retry';
import { digestOfFile, parseChecksum, type Checksum } from './checksum.ts';
import { fetchChunks, StatusError, type Transfer } from './fetch-chunks.ts';
import { beginPartial, sizeOfFile } from './partial-file.ts';
import { progressBar, type DownloadProgress } from './progress.ts';

/** What `download` expects, and how it reports. */
export interface DownloadOptions {
  /** The algorithm and the digest in hex, as in `sha256:9f86d0...`. */
  checksum: `${'md5' | 'sha1' | 'sha256' | 'sha512'}:${string}`;
  /** A function to call as bytes arrive, or whether to show a line on stderr. The default is true. */
  progress?: boolean | ((progress: DownloadProgress) => void);
  /** How often to try again, after pauses that double. A try that gets further does not count. The default is 4. */
  retries?: number;
  /** Ends a try after this many milliseconds in which nothing arrives. The default is 60,000. */
  timeout?: number;
  /** Sent with each request. `authorization` does not follow a redirect to another server. */
  headers?: Readonly<Record<string, string>>;
  /** Cancels the download. */
  signal?: AbortSignal;
}

const MAX_TIMEOUT = 2 ** 31 - 1;
const FIRST_PAUSE = 500;
const LONGEST_PAUSE = 60_000;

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

class ChecksumError extends Error {}

/** One try at completing `partial`. If the checksum then shows its content to be wrong, it is deleted. */
async function complete(address: URL, partial: string, expected: Checksum, transfer: Transfer): Promise<void> {
  const offset = await sizeOfFile(partial);
  let isResumed = offset > 0;
  const handle = await open(partial, offset > 0 ? 'r+' : 'w');
  try {
    for await (const { chunk, position } of fetchChunks(address, offset, transfer)) {
      if (position === 0) await handle.truncate(0).then(() => (isResumed = false));
      await handle.write(chunk, 0, chunk.length, position);
    }
    await handle.sync();
  } finally {
    await handle.close();
  }
  const digest = await digestOfFile(partial, expected.algorithm);
  if (digest === expected.digest) return;
  await rm(partial, { force: true });
  // The fault may lie in the bytes from before, or another download may have cleared this file away.
  if (isResumed || digest === undefined) return complete(address, partial, expected, transfer);
  throw new ChecksumError(`its ${expected.algorithm} is ${digest}, not ${expected.digest}`);
}

/** A failure of the network or of a busy server may pass. One of the disk, the address or the content does not. */
function mayPass(error: Error): boolean {
  if (error instanceof StatusError) return error.isPassing;
  return !(error instanceof ChecksumError) && !('syscall' in error);
}

async function completeWithRetries(
  address: URL,
  partial: string,
  expected: Checksum,
  transfer: Transfer,
  retries: number,
): Promise<void> {
  let furthest = await sizeOfFile(partial);
  // The library would take the TypeError of a broken connection for a bug, and not try again.
  const attempt = (): Promise<void> =>
    complete(address, partial, expected, transfer).catch((cause: unknown) => {
      throw cause instanceof TypeError ? new Error(cause.message, { cause }) : cause;
    });
  await retry(attempt, {
    retries,
    minTimeout: FIRST_PAUSE,
    maxTimeout: LONGEST_PAUSE,
    signal: transfer.signal,
    async shouldConsumeRetry() {
      const before = furthest;
      furthest = Math.max(furthest, await sizeOfFile(partial));
      return furthest === before;
    },
    async shouldRetry({ error }) {
      const pause = error instanceof StatusError && error.isPassing ? Math.min(error.pause, LONGEST_PAUSE) : 0;
      await setTimeout(pause, undefined, { signal: transfer.signal });
      return mayPass(error);
    },
  });
}

function explain(error: unknown, file: string): string {
  const { syscall } = error as NodeJS.ErrnoException;
  const reason = rootCause(error);
  if (syscall) return `${reason}. Check that ${file} can be written.`;
  return `${reason}. Try again, or fetch it another way and save it as ${file}.`;
}

/**
 * Downloads `url` to `file`, unless that has the checksum already. The file appears only when whole and verified.
 * It goes on from where a broken try or an earlier call stopped. Tells whether it had to download.
 */
export async function download(url: string | URL, file: string, options: DownloadOptions): Promise<boolean> {
  const checksum = parseChecksum(options?.checksum);
  checkOptionNames('download', options, ['checksum', 'progress', 'retries', 'timeout', 'headers', 'signal']);
  const { progress = true, retries = 4, timeout = 60_000, headers, signal } = options;
  checkInteger('retries', retries, 0);
  checkInteger('timeout', timeout, 1);
  const address = parseAddress(url);
  const display = progress === true ? progressBar(basename(file)) : progress ? { update: progress } : undefined;
  const transfer: Transfer = { timeout: Math.min(timeout, MAX_TIMEOUT), headers, signal, display };
  const isThere = async (): Promise<boolean> => (await digestOfFile(file, checksum.algorithm)) === checksum.digest;
  try {
    if (await isThere()) return false;
    await mkdir(dirname(file), { recursive: true });
    const { partial, dropEarlier } = await beginPartial(file, checksum.digest);
    try {
      await completeWithRetries(address, partial, checksum, transfer, retries);
      await renameFile(partial, file).catch(async (error: unknown) => (await isThere()) || Promise.reject(error));
      return true;
    } finally {
      transfer.display?.stop?.();
      await dropEarlier();
      if ((await sizeOfFile(partial)) === 0) await rm(partial, { force: true });
    }
  } catch (cause) {
    signal?.throwIfAborted();
    // The query is left out, since that of a signed address is a secret.
    throw new Error(`Cannot download ${address.origin}${address.pathname}: ${explain(cause, file)}`, { cause });
  }
}
