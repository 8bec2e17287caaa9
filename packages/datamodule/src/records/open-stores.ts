import { stat } from 'node:fs/promises';
import { storeOnDisk } from './disk-store.ts';
import { storeInMemory, type Store } from './store.ts';

/** Files up to this size in all are held in memory. Compressed ones count tenfold. */
const MAX_BYTES_IN_MEMORY = 16_000_000;

export async function openStores(files: readonly string[]): Promise<Store[]> {
  let bytes = 0;
  for (const file of files) {
    // Opening a file that is not there gives the better message.
    const { size } = await stat(file).catch(() => ({ size: 0 }));
    bytes += /\.(?:jsonl?|ndjson)$/i.test(file) ? size : 10 * size;
  }
  const stores = [];
  for (const file of files) stores.push(await (bytes > MAX_BYTES_IN_MEMORY ? storeOnDisk(file) : storeInMemory(file)));
  return stores;
}
