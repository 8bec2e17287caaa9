import { checkOptionNames } from '@x/options';
import { checkInteger, show } from '@x/options/values';
import type { Shard } from '../batches/job.ts';
import type { Sampler } from './sampler.ts';
import type { BatchContext, Transform } from '../datasets/transform.ts';

/** How a DataLoader orders, makes and shares out its batches. */
export interface DataLoaderOptions<Sample = unknown, Output = Sample, Batch = unknown, Final = Batch> {
  /** Samples in a batch, over all ranks. The default is 32. */
  batchSize?: number;
  /** Reads indexed data in a new order on each pass. The default is false. */
  shuffle?: boolean;
  /** Shuffles a stream within a window of this many samples. */
  shuffleBuffer?: number;
  /** Chooses the samples and their order, in place of `shuffle`. */
  sampler?: Sampler;
  /** Decides the order and the transforms' draws. The default is 0. */
  seed?: number;
  /** Leaves out a last batch that is short. The default is false. */
  dropLast?: boolean;
  /** Applied to each sample. */
  transform?: Transform<Sample, Output>;
  /** Makes a batch of samples. The default is `collate`. */
  collate?: (samples: Awaited<Output>[]) => Batch;
  /** Applied to each batch, in this thread, such as `mixup()`. It must not be `async`. */
  batchTransform?: (batch: Batch, context: BatchContext) => Final;
  /** Threads that load and transform. The default, 0, does so in this thread. */
  workers?: number;
  /** Batches made ahead. The default is 0 for synchronous data, else 2 for each worker and at least 2. */
  prefetch?: number;
  /** Writes each batch of `inMemory` data over the last, which spares the garbage collector. The default is false. */
  reuseBuffers?: boolean;
  /** The default is this rank's slice, by `getCommunicator()`. `false` gives whole batches on any rank. */
  shard?: Shard | false;
}

export type UntypedOptions = DataLoaderOptions<unknown, unknown, unknown>;

const minimums = { batchSize: 1, shuffleBuffer: 1, seed: -Infinity, workers: 0, prefetch: 0 };
const types = {
  shuffle: 'boolean',
  dropLast: 'boolean',
  reuseBuffers: 'boolean',
  transform: 'function',
  collate: 'function',
  batchTransform: 'function',
};

export function checkLoaderOptions(options: UntypedOptions, isStream: boolean): void {
  checkOptionNames('DataLoader', options, [...Object.keys(minimums), ...Object.keys(types), 'sampler', 'shard']);
  const given = options as Record<string, unknown>;
  for (const [name, min] of Object.entries(minimums)) {
    if (given[name] !== undefined) checkInteger(name, given[name], min);
  }
  for (const [name, type] of Object.entries(types)) {
    if (given[name] === undefined || typeof given[name] === type) continue;
    throw new TypeError(`${name} must be a ${type}, not ${show(given[name])}.`);
  }
  const { shuffle, shuffleBuffer, sampler, shard } = options;
  if (isStream && (sampler || (shuffle && !shuffleBuffer))) {
    throw new TypeError('A stream can only be read in order. To mix it, pass shuffleBuffer, such as 10000.');
  }
  if (!isStream && shuffleBuffer) throw new TypeError('shuffleBuffer is for streams. Pass shuffle: true instead.');
  if (sampler && shuffle) throw new TypeError('A sampler decides the order. Leave out either sampler or shuffle.');
  if (sampler) checkInteger("The sampler's length", sampler.length, 0);
  if (sampler?.batchSize !== undefined && sampler.batchSize !== (options.batchSize ?? 32)) {
    throw new RangeError(`The sampler makes batches of ${sampler.batchSize}. Give the loader the same batchSize.`);
  }
  if (shard) {
    checkInteger('shard.rank', shard.rank, 0);
    checkInteger('shard.worldSize', shard.worldSize, shard.rank + 1);
  }
}
