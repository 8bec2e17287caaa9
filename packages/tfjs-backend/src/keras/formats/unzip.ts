import { Uint8ArrayReader, ZipReader, type Entry } from '@zip.js/zip.js/lib/zip-core-custom.js';
import { MAX_FILE_BYTES, MAX_OBJECTS } from '../limits.ts';

/** Deflate cannot compress by more than this ratio, so an entry that claims more is damaged. */
const MAX_RATIO = 1100;

async function unpack(entry: Entry, available: number): Promise<Uint8Array> {
  const { filename, uncompressedSize: size } = entry;
  if (entry.directory) throw new Error(`${filename} is a folder`);
  if (size > Math.min(MAX_FILE_BYTES, available * MAX_RATIO))
    throw new Error(`${filename} claims ${size} bytes, and the limit is 2 GB`);
  const bytes = new Uint8Array(size);
  let filled = 0;
  const write = (chunk: Uint8Array): void => {
    if (filled + chunk.length > size) throw new Error(`${filename} is longer than it claims`);
    bytes.set(chunk, filled);
    filled += chunk.length;
  };
  await entry.getData(new WritableStream({ write }), { checkSignature: true });
  return bytes.subarray(0, filled);
}

/** The wanted files of a zip archive, each checked against its checksum. */
export async function unzip(bytes: Uint8Array, wanted: readonly string[]): Promise<Map<string, Uint8Array>> {
  const files = new Map<string, Uint8Array>();
  let count = 0;
  try {
    for await (const entry of new ZipReader(new Uint8ArrayReader(bytes), {
      useWebWorkers: false,
    }).getEntriesGenerator()) {
      if (++count > MAX_OBJECTS) throw new Error(`it has more than ${MAX_OBJECTS} entries`);
      if (files.has(entry.filename)) throw new Error(`it has ${entry.filename} twice`);
      if (wanted.includes(entry.filename)) files.set(entry.filename, await unpack(entry, bytes.length));
    }
  } catch (cause) {
    throw new Error(`The zip archive is cut short or damaged: ${(cause as Error).message}.`, { cause });
  }
  return files;
}
