import { getCommunicator } from '@x/distributed';
import { checkInteger, show } from '@x/options/values';
import { WorkerPool } from '#platform/workers/worker-pool';
import { isAsyncFunction, isThenable } from '../check.ts';
import {
  asIndexedDataset,
  isIndexed,
  type Dataset,
  type Indexed,
  type SampleOf,
  type StreamingDataset,
} from '../datasets/dataset.ts';
import { Purpose } from '../random/hash.ts';
import { KeyedRandom } from '../random/random.ts';
import type { Collated } from '../batches/collate.ts';
import { indexedSource, streamSource, type JobSource } from './job-source.ts';
import type { Job, PassPlan, Shard } from '../batches/job.ts';
import { checkLoaderOptions, type DataLoaderOptions, type UntypedOptions } from './loader-options.ts';
import { makeBatch, makeBatchSync, type Pipeline } from '../batches/pipeline.ts';
import { Position, type Pass } from './position.ts';
import { prefetch } from './prefetch.ts';

/** A loader's position, and the settings that give it its meaning. It is the same on every rank. */
export type DataLoaderState = {
  /** Passes finished or abandoned. */
  epoch: number;
  /** Batches of the current pass handed out. */
  batch: number;
  seed: number;
  batchSize: number;
  numSamples: number | null;
  order: string;
};

/** A number for indexed data. A stream's size is not known. */
type Count<Source> = Source extends Indexed<unknown> ? number : undefined;

/** Batches of a dataset. Each iteration is one pass, in an order that depends only on the seed and the pass's number. */
export class DataLoader<
  Source extends Dataset = Dataset,
  Output = SampleOf<Source>,
  Batch = Collated<Awaited<Output>>,
  Final = Batch,
> {
  readonly dataset: Source;
  /** Samples in a batch, over all ranks. */
  readonly batchSize: number;
  /** Batches in a pass. */
  readonly length: Count<Source>;
  /** Samples in a pass, over all ranks. */
  readonly numSamples: Count<Source>;
  readonly #options: UntypedOptions;
  readonly #source: JobSource;
  readonly #pipeline: Pipeline;
  readonly #position: Position;
  #pool: WorkerPool | undefined;
  readonly #prefetch: number;
  /** The last batch, while the next may be written over it. */
  #spare: unknown;

  constructor(dataset: Source, options: DataLoaderOptions<SampleOf<Source>, Output, Batch, Final> = {}) {
    const indexed = isIndexed(dataset) ? asIndexedDataset(dataset) : undefined;
    this.#options = { ...options } as UntypedOptions;
    checkLoaderOptions(this.#options, !indexed);
    const { batchSize = 32, seed = 0, workers = 0, transform, collate } = this.#options;
    this.#source = indexed
      ? indexedSource(indexed, batchSize, this.#options)
      : streamSource(dataset as StreamingDataset<unknown>, this.#options);
    const { numSamples } = this.#source;
    this.dataset = dataset;
    this.batchSize = batchSize;
    this.numSamples = numSamples as Count<Source>;
    this.length = (numSamples === undefined ? undefined : Math.ceil(numSamples / batchSize)) as Count<Source>;
    this.#position = new Position(this.length);
    this.#pipeline = { seed, dataset: indexed, transform, collate };
    this.#pool = workers > 0 ? new WorkerPool(this.#pipeline, workers) : undefined;

    const mustAwait = workers > 0 || this.#source.isAsync || isAsyncFunction(transform);
    this.#prefetch = options.prefetch ?? (mustAwait ? 2 * Math.max(1, workers) : 0);
    if (options.reuseBuffers && (!indexed?.getBatch || transform || collate || this.#prefetch > 0)) {
      throw new TypeError('reuseBuffers is for inMemory() data with no transform, collate, workers or prefetch.');
    }
    // Consumers take the presence of Symbol.iterator to mean that they need not await.
    if (mustAwait || this.#prefetch > 0) Object.defineProperty(this, Symbol.iterator, { value: undefined });
  }

  /** Whether the job's ranks each get their own slice of every batch, as they do unless `shard` is given. */
  get isSharded(): boolean {
    return this.#options.shard === undefined;
  }

  /** Present only when nothing has to be awaited: no workers, no prefetch, no async dataset or transform. */
  [Symbol.iterator](): Generator<Final, void, undefined> {
    return this.#position.watchUnstarted(this.#passSync());
  }

  [Symbol.asyncIterator](): AsyncGenerator<Final, void, undefined> {
    return this.#position.watchUnstarted(this.#passAsync());
  }

  /** A loader that gives every sample once and in the dataset's order. That is this one, unless it shuffles or drops some. */
  inOrder(): DataLoader<Source, Output, Batch, Final> {
    const { shuffle, shuffleBuffer, sampler, dropLast, ...options } = this.#options;
    if (!shuffle && !shuffleBuffer && !sampler && !dropLast) return this;
    const loader = new DataLoader<Source, Output, Batch, Final>(this.dataset, options as never);
    loader.#pool = this.#pool;
    return loader;
  }

  /** The place of the next batch. */
  stateDict(): DataLoaderState {
    const { sampler, shuffle, shuffleBuffer } = this.#options;
    const shuffled = shuffleBuffer ? `shuffled by ${shuffleBuffer}` : 'shuffled';
    return {
      ...this.#position.next,
      seed: this.#pipeline.seed,
      batchSize: this.batchSize,
      numSamples: this.numSamples ?? null,
      order: sampler ? 'sampled' : (shuffle ?? shuffleBuffer) ? shuffled : 'sequential',
    };
  }

  /** Throws if `loadStateDict` would. */
  checkStateDict(dict: DataLoaderState): void {
    checkInteger("The epoch of a DataLoader's state", dict?.epoch, 0);
    checkInteger("The batch of a DataLoader's state", dict.batch, 0);
    if (dict.batch === 0) return;
    const own = this.stateDict();
    for (const key of ['seed', 'batchSize', 'numSamples', 'order'] as const) {
      if (dict[key] === own[key]) continue;
      throw new Error(
        `The DataLoader's state was saved inside a pass with ${key} ${show(dict[key])}, but now it is ${show(own[key])}. ` +
          'Use the same data and settings, or a state saved at the end of an epoch.',
      );
    }
    if (dict.batch >= (this.length ?? Infinity)) {
      throw new RangeError(`The DataLoader's state is at batch ${dict.batch}, but a pass has only ${this.length}.`);
    }
  }

  /** Makes the next iteration go on from a saved place, at any world size and with any number of workers. */
  loadStateDict(dict: DataLoaderState): void {
    this.checkStateDict(dict);
    this.#position.moveTo(dict);
  }

  /** Says that nothing will read a batch of this loader's again, so that the next may use its memory. */
  recycle(batch: Final): void {
    if (!this.#options.batchTransform && this.#prefetch === 0) this.#spare = batch;
  }

  /** Stops the worker threads after their current batch. Idle ones also stop by themselves, and never keep the process alive. */
  async close(): Promise<void> {
    await this.#pool?.close();
  }

  *#passSync(): Generator<Final, void, undefined> {
    const pass = this.#beginPass();
    let place = pass.batch;
    try {
      for (const job of this.#source.jobs(this.#plan(pass))) {
        const batch = makeBatchSync(this.#pipeline, job, this.#spare) as Batch;
        this.#spare = this.#options.reuseBuffers ? batch : undefined;
        const final = this.#finish(batch, pass, place++);
        pass.advance();
        yield final;
        if (!pass.hasMore()) return;
      }
    } finally {
      pass.end();
    }
  }

  async *#passAsync(): AsyncGenerator<Final, void, undefined> {
    const pass = this.#beginPass();
    let place = pass.batch;
    const make = (job: Job): Promise<unknown> =>
      this.#pool?.makeBatch(job) ?? makeBatch(this.#pipeline, job, this.#spare);
    try {
      const batches = prefetch((signal) => this.#source.asyncJobs(this.#plan(pass), signal), make, this.#prefetch);
      for await (const batch of batches) {
        this.#spare = this.#options.reuseBuffers ? batch : undefined;
        const final = this.#finish(batch, pass, place++);
        pass.advance();
        yield final;
        if (!pass.hasMore()) return;
      }
    } finally {
      pass.end();
    }
  }

  #beginPass(): Pass {
    this.#spare = undefined;
    return this.#position.beginPass();
  }

  #finish(batch: unknown, { epoch }: Pass, place: number): Final {
    const { batchTransform } = this.#options;
    if (!batchTransform) return batch as Final;
    const final = batchTransform(batch, {
      epoch,
      random: new KeyedRandom(Purpose.batch, this.#pipeline.seed, epoch, place),
    });
    if (isThenable(final)) throw new TypeError('batchTransform must give a batch, not a promise. Await in transform.');
    return final as Final;
  }

  #plan({ epoch, batch }: Pass): PassPlan {
    const { dropLast = false, shard = getCommunicator() } = this.#options;
    const slice: Shard = shard || { rank: 0, worldSize: 1 };
    return { seed: this.#pipeline.seed, epoch, firstBatch: batch, batchSize: this.batchSize, dropLast, shard: slice };
  }
}
