import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { show } from '@x/options/values';

const hexDigits: Record<string, number> = { md5: 32, sha1: 40, sha256: 64, sha512: 128 };

export interface Checksum {
  algorithm: string;
  digest: string;
}

export function parseChecksum(text: unknown): Checksum {
  const [, algorithm = '', digest = ''] = /^(\w+):([0-9a-f]+)$/.exec(String(text).toLowerCase()) ?? [];
  if (digest.length === hexDigits[algorithm]) return { algorithm, digest };
  const algorithms = Object.keys(hexDigits).join(', ');
  throw new TypeError(`checksum must be one of ${algorithms}, a colon and the digest in hex, not ${show(text)}.`);
}

/** Undefined if there is no such file. */
export async function digestOfFile(file: string, algorithm: string): Promise<string | undefined> {
  const hash = createHash(algorithm);
  try {
    for await (const chunk of createReadStream(file)) hash.update(chunk);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
  return hash.digest('hex');
}
