import type { NdArray } from '@x/collections';
import { openSafetensors } from './open-safetensors.ts';

/** The contents of a safetensors file. */
export interface Safetensors {
  /** The arrays by name. Smaller floats come as Float32Array, I64 and U64 as Float64Array, BOOL as Uint8Array. */
  tensors: Record<string, NdArray>;
  /** The file's free-form text fields. */
  metadata: Record<string, string>;
}

/**
 * Reads a safetensors file, or all shards that an index such as `model.safetensors.index.json` lists.
 * Each array gets its own buffer, and nothing in a file is run.
 */
export async function loadSafetensors(file: string): Promise<Safetensors> {
  const { tensors, metadata, close } = await openSafetensors(file);
  try {
    const entries: [string, NdArray][] = [];
    for (const [name, { read }] of tensors) entries.push([name, await read()]);
    return { tensors: Object.fromEntries(entries), metadata };
  } finally {
    await close();
  }
}
