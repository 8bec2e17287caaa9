import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { deserialize } from 'node:v8';
import { describePlace, parseJson } from '@x/tables/internal';
import { ENTRY_BYTES, indexOf, versionOf } from './record-index.ts';
import type { Store } from './store.ts';

/** The file is opened for each read, so that a dataset has nothing to close, however many shards it has. */
function readAt(file: string, position: number, length: number): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(length);
  const descriptor = openSync(file, 'r');
  try {
    if (readSync(descriptor, bytes, 0, length, position) === length) return bytes;
    throw new Error(`${file} is cut short. Delete its folder, and it is made again.`);
  } finally {
    closeSync(descriptor);
  }
}

/** Reads each record from the disk when it is asked for. */
export async function storeOnDisk(file: string): Promise<Store> {
  const version = versionOf(file);
  const { entries, data, areSerialized } = await indexOf(file, version);
  return {
    length: statSync(entries).size / ENTRY_BYTES,
    read(index) {
      if (versionOf(file) !== version)
        throw new Error(`${file} has changed since readRecords opened it. Open it anew.`);
      const [offset, length, number] = new Float64Array(readAt(entries, index * ENTRY_BYTES, ENTRY_BYTES).buffer);
      const place = describePlace(file, number!);
      const bytes = (): Uint8Array => readAt(data, offset!, length!);
      return { place, value: () => (areSerialized ? deserialize(bytes()) : parseJson(bytes(), () => place)) };
    },
  };
}
