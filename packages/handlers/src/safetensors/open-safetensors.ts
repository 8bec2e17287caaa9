import type { NdArray } from '@x/collections';
import { openFile, type OpenFile } from '@x/platform';
import { messageOf } from '../values.ts';
import { dtypes } from './dtypes.ts';
import { readBytes, readHeader } from './header.ts';
import { indexError, readShardIndex } from './shard-index.ts';

/** A tensor that has not been read yet. */
export interface StoredTensor {
  shape: readonly number[];
  /** As the file names it, such as `BF16`. */
  dtype: string;
  read(): Promise<NdArray>;
}

/** Safetensors whose headers have been read and checked. */
export interface OpenSafetensors {
  tensors: Map<string, StoredTensor>;
  metadata: Record<string, string>;
  close(): Promise<void>;
}

type Contents = Omit<OpenSafetensors, 'close'>;

/** The file is well formed, but a tensor in it has no exact JavaScript form. */
export class UnsupportedTensorError extends Error {
  constructor(file: string, reason: string) {
    super(`Cannot load ${file}: ${reason}. Convert or drop that tensor in the program that wrote the file.`);
  }
}

/** Like `loadSafetensors`, for weights that should not all be in memory at once. */
export async function openSafetensors(file: string): Promise<OpenSafetensors> {
  const handles: OpenFile[] = [];
  const close = async (): Promise<void> => void (await Promise.all(handles.splice(0).map((handle) => handle.close())));
  async function open(path: string): Promise<Contents> {
    handles.push(await openFile(path));
    return contentsOf(handles.at(-1)!, path);
  }
  try {
    return { ...(await (String(file).endsWith('.index.json') ? openShards(file, open) : open(file))), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function openShards(index: string, open: (file: string) => Promise<Contents>): Promise<Contents> {
  const all: Contents = { tensors: new Map(), metadata: {} };
  for (const [file, names] of await readShardIndex(index)) {
    const { tensors, metadata } = await open(file);
    const listed = new Set(names);
    const odd = [...names, ...tensors.keys()].find((name) => listed.has(name) !== tensors.has(name));
    if (odd !== undefined) throw indexError(index, `it and ${file} disagree on whether that holds "${odd}"`);
    for (const name of names) all.tensors.set(name, tensors.get(name)!);
    all.metadata = { ...all.metadata, ...metadata };
  }
  return all;
}

async function contentsOf(handle: OpenFile, file: string): Promise<Contents> {
  const { metadata, entries } = await readHeader(handle, file);
  const tensors = new Map<string, StoredTensor>();
  for (const { name, dtype, shape, start, byteLength } of entries) {
    if (!dtypes.has(dtype))
      throw new UnsupportedTensorError(
        file,
        `tensor "${name}" is ${dtype}, not one of ${[...dtypes.keys()].join(', ')}`,
      );
    async function read(): Promise<NdArray> {
      const bytes = await readBytes(handle, file, start, byteLength);
      try {
        return { data: dtypes.get(dtype)!.decode(bytes, name), shape };
      } catch (error) {
        throw new UnsupportedTensorError(file, messageOf(error));
      }
    }
    tensors.set(name, { shape, dtype, read });
  }
  return { tensors, metadata };
}
