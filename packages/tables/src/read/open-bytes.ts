import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { createGunzip } from 'node:zlib';

const CHUNK_BYTES = 1 << 16;

export const pathOf = (url: URL): string => fileURLToPath(url);

export function openBytes(file: string): AsyncIterable<Uint8Array> {
  const bytes = createReadStream(file, { highWaterMark: CHUNK_BYTES });
  // An error in either stream reaches whoever iterates the last one.
  return /\.gz$/i.test(file) ? pipeline(bytes, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) : bytes;
}
