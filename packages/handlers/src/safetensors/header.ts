import type { OpenFile } from '@x/platform';
import { isPlainObject } from '../values.ts';
import { byteChunks, dtypes } from './dtypes.ts';

/** The limit that the format's own library sets. */
export const MAX_HEADER_BYTES = 100_000_000;

/** The file's bytes are wrong, as opposed to out of reach or of a kind that this version cannot read. */
export class DamagedFileError extends Error {
  constructor(file: string, reason: string) {
    super(`${file} is damaged or is not a safetensors file: ${reason}.`);
  }
}

export interface TensorEntry {
  name: string;
  dtype: string;
  shape: number[];
  /** Position of the first byte in the file. */
  start: number;
  byteLength: number;
}

export interface Header {
  metadata: Record<string, string>;
  entries: TensorEntry[];
}

export const isShape = (value: unknown): value is number[] =>
  Array.isArray(value) && value.every((size) => Number.isSafeInteger(size) && size >= 0);

export const elementCount = (shape: readonly number[]): number => shape.reduce((count, size) => count * size, 1);

export async function readBytes(handle: OpenFile, file: string, start: number, length: number): Promise<ArrayBuffer> {
  const bytes = new ArrayBuffer(length);
  for (const chunk of byteChunks(new DataView(bytes))) {
    for (let done = 0; done < chunk.length;) {
      const bytesRead = await handle.read(chunk.subarray(done), start + chunk.byteOffset + done);
      if (bytesRead === 0) throw new DamagedFileError(file, 'it ends early');
      done += bytesRead;
    }
  }
  return bytes;
}

function parseEntry(file: string, name: string, value: unknown, dataStart: number): TensorEntry {
  const { dtype, shape, data_offsets: offsets } = isPlainObject(value) ? value : ({} as Record<string, unknown>);
  if (typeof dtype !== 'string' || !isShape(shape) || !isShape(offsets) || offsets.length !== 2) {
    throw new DamagedFileError(file, `tensor "${name}" has no valid dtype, shape and data_offsets`);
  }
  const [begin, end] = offsets as [number, number];
  const size = dtypes.get(dtype)?.size;
  if (end < begin || (size !== undefined && elementCount(shape) * size !== end - begin)) {
    throw new DamagedFileError(file, `tensor "${name}" is ${dtype} [${shape.join(', ')}] but has ${end - begin} bytes`);
  }
  return { name, dtype, shape, start: dataStart + begin, byteLength: end - begin };
}

/** Reads the header and checks every size in it against the file, so that nothing absurd is ever allocated. */
export async function readHeader(handle: OpenFile, file: string): Promise<Header> {
  const { size } = handle;
  const length = new DataView(await readBytes(handle, file, 0, 8)).getBigUint64(0, true);
  if (length > Math.min(size - 8, MAX_HEADER_BYTES)) {
    const limit = `the file has ${size} and the limit is ${MAX_HEADER_BYTES}`;
    throw new DamagedFileError(file, `it claims a header of ${length} bytes, but ${limit}`);
  }
  const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(await readBytes(handle, file, 8, Number(length)));
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw new DamagedFileError(file, 'its header is not JSON');
  }
  if (!isPlainObject(json)) throw new DamagedFileError(file, 'its header is not a JSON object');
  const { __metadata__: given, ...tensors } = json;
  const metadata = given ?? {};
  if (!isPlainObject(metadata) || Object.values(metadata).some((value) => typeof value !== 'string')) {
    throw new DamagedFileError(file, 'its metadata is not a map of strings');
  }

  let end = 8 + Number(length);
  const entries = Object.entries(tensors).map(([name, value]) => parseEntry(file, name, value, end));
  for (const entry of entries.toSorted((a, b) => a.start - b.start || a.byteLength - b.byteLength)) {
    if (entry.start !== end) throw new DamagedFileError(file, `tensor "${entry.name}" overlaps or leaves a gap`);
    end += entry.byteLength;
  }
  if (end !== size) throw new DamagedFileError(file, `its header describes ${end} bytes, but it has ${size}`);
  return { metadata: metadata as Record<string, string>, entries };
}
