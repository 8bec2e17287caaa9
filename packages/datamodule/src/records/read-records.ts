import { checkOptionsObject } from '@x/options';
import { show } from '@x/options/values';
import { listShards, pathOf } from '@x/tables/internal';
import { openStores } from '#platform/records/open-stores';
import { isAsyncFunction, messageOf } from '../check.ts';
import type { IndexedDataset } from '../datasets/dataset.ts';
import { withRecipe } from '../datasets/portable.ts';
import type { Store } from './store.ts';

/** Which records `readRecords` reads, and what it makes of them. */
export interface ReadRecordsOptions<Fields, Sample> {
  /** In a folder with several splits, the one to read, such as `'train'`. */
  split?: string;
  /** Makes a sample of a record, which it must leave as it is. It may be `async`. Its errors get the record's place. */
  map?: (record: Fields, index: number) => Sample;
}

/** The records of a file or of a folder of shards. */
export interface RecordDataset<Sample> extends IndexedDataset<Sample> {
  get(index: number): Sample;
  /** Where a record is, such as `chats.jsonl, line 7`. */
  placeOf(index: number): string;
}

/**
 * A dataset of the records in JSON Lines, a JSON array or Parquet, or in a folder of such shards. Large files stay on the
 * disk. Without `map`, worker threads can read it.
 */
export async function readRecords<Fields = Record<string, unknown>, Sample = Fields>(
  path: string | URL,
  options: ReadRecordsOptions<Fields, Sample> = {},
): Promise<RecordDataset<Sample>> {
  checkOptionsObject('readRecords', options, ['split', 'map']);
  const { split, map } = options;
  if (map !== undefined && typeof map !== 'function') throw new TypeError(`map must be a function, not ${show(map)}.`);
  const name = path instanceof URL ? pathOf(path) : path;
  const stores = await openStores(await listShards(name, split));
  let length = 0;
  const ends = stores.map((store) => (length += store.length));
  if (length === 0) throw new Error(`${name} has no records.`);

  const read = (index: number): ReturnType<Store['read']> => {
    const shard = Number.isInteger(index) && index >= 0 ? ends.findIndex((end) => index < end) : -1;
    if (shard < 0) throw new RangeError(`There is no record ${index} among ${length}.`);
    return stores[shard]!.read(index - (ends[shard - 1] ?? 0));
  };
  const placeOf = (index: number): string => read(index).place;
  const recordAt = (index: number): Fields => read(index).value() as Fields;
  if (!map) {
    const dataset = { length, placeOf, get: recordAt } as RecordDataset<unknown> as RecordDataset<Sample>;
    return withRecipe(dataset, '@x/datamodule/table', 'readRecords', [name, { split }]);
  }

  const refuse = (index: number, cause: unknown): never => {
    throw new Error(`${placeOf(index)}: ${messageOf(cause)}`, { cause });
  };
  const get = (index: number): Sample => {
    const record = recordAt(index);
    try {
      return map(record, index);
    } catch (cause) {
      return refuse(index, cause);
    }
  };
  // A loader tells an asynchronous dataset by its `get` being an async function.
  const getAsync = async (index: number): Promise<unknown> =>
    (get(index) as Promise<unknown>).catch((cause) => refuse(index, cause));
  return { length, placeOf, get: isAsyncFunction(map) ? (getAsync as typeof get) : get };
}
