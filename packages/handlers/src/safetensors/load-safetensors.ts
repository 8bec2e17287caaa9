import type { NdArray } from '@x/collections';
import { openFile } from '@x/platform';
import { messageOf } from '../values.ts';
import { dtypes } from './dtypes.ts';
import { readBytes, readHeader } from './header.ts';
import { indexError, readShardIndex } from './shard-index.ts';

/** The contents of a safetensors file. */
export interface Safetensors {
  /** The arrays by name. Smaller floats come as Float32Array, I64 and U64 as Float64Array, BOOL as Uint8Array. */
  tensors: Record<string, NdArray>;
  /** The file's free-form text fields. */
  metadata: Record<string, string>;
}

/** The file is well formed, but a tensor in it has no exact JavaScript form. */
export class UnsupportedTensorError extends Error {
  constructor(file: string, reason: string) {
    super(`Cannot load ${file}: ${reason}. Convert or drop that tensor in the program that wrote the file.`);
  }
}

/**
 * Reads a safetensors file, or all shards that an index such as `model.safetensors.index.json` lists.
 * Each array gets its own buffer, and nothing in a file is run.
 */
export async function loadSafetensors(file: string): Promise<Safetensors> {
  return String(file).endsWith('.index.json') ? loadShards(file) : loadFile(file);
}

async function loadShards(index: string): Promise<Safetensors> {
  const entries: [string, NdArray][] = [];
  let metadata = {};
  for (const [file, names] of await readShardIndex(index)) {
    const shard = await loadFile(file);
    const listed = new Set(names);
    const odd = [...names, ...Object.keys(shard.tensors)].find(
      (name) => listed.has(name) !== Object.hasOwn(shard.tensors, name),
    );
    if (odd !== undefined) throw indexError(index, `it and ${file} disagree on whether that holds "${odd}"`);
    for (const name of names) entries.push([name, shard.tensors[name]!]);
    metadata = { ...metadata, ...shard.metadata };
  }
  return { tensors: Object.fromEntries(entries), metadata };
}

async function loadFile(file: string): Promise<Safetensors> {
  const handle = await openFile(file);
  try {
    const { metadata, entries } = await readHeader(handle, file);
    const unknown = entries.find(({ dtype }) => !dtypes.has(dtype));
    if (unknown) {
      const known = [...dtypes.keys()].join(', ');
      throw new UnsupportedTensorError(file, `tensor "${unknown.name}" is ${unknown.dtype}, not one of ${known}`);
    }
    const tensors: [string, NdArray][] = [];
    for (const { name, dtype, shape, start, byteLength } of entries) {
      const bytes = await readBytes(handle, file, start, byteLength);
      try {
        tensors.push([name, { data: dtypes.get(dtype)!.decode(bytes, name), shape }]);
      } catch (error) {
        throw new UnsupportedTensorError(file, messageOf(error));
      }
    }
    return { tensors: Object.fromEntries(tensors), metadata };
  } finally {
    await handle.close();
  }
}
