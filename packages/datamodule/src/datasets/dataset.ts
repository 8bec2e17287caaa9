import type { SampleContext } from './transform.ts';
import type { Random } from '../random/random.ts';

/** Samples that can be read in any order. */
export interface IndexedDataset<Sample> {
  readonly length: number;
  /** The name of each label's class. A Trainer checks that its datasets agree on them. */
  readonly classes?: readonly string[];
  /** One sample. It may be an `async` method. */
  get(index: number, context: SampleContext): Sample;
  /** A quicker way to the batch that `get` and `collate` would give. It may overwrite `spare`, an earlier result. */
  getBatch?(indices: readonly number[], spare?: unknown): unknown;
}

/** An indexed dataset, or a plain array of samples. */
export type Indexed<Sample> = IndexedDataset<Sample> | readonly Sample[];

/** What a sampler or a stream is told about the pass that is starting. */
export interface PassContext {
  /** The number of passes before this one. */
  readonly epoch: number;
  /** Draws that depend only on the loader's seed and the epoch. */
  readonly random: Random;
}

/** Samples that can only be read in order: an iterable, or a function that opens one for each pass. */
export type StreamingDataset<Sample> =
  | Iterable<Sample>
  | AsyncIterable<Sample>
  | ((
      pass: PassContext,
    ) => Iterable<Sample> | AsyncIterable<Sample> | Promise<Iterable<Sample> | AsyncIterable<Sample>>);

/** Anything that a DataLoader can read. */
export type Dataset<Sample = unknown> = Indexed<Sample> | StreamingDataset<Sample>;

/** The type of a dataset's samples. */
export type SampleOf<Source> =
  Source extends IndexedDataset<infer Sample>
    ? Awaited<Sample>
    : Source extends StreamingDataset<infer Sample>
      ? Awaited<Sample>
      : never;

export function isIndexed(source: unknown): source is Indexed<unknown> {
  const { get, length } = (source ?? {}) as Partial<IndexedDataset<unknown>>;
  return Array.isArray(source) || (typeof get === 'function' && length !== undefined);
}

export function asIndexedDataset<Sample>(source: Indexed<Sample>): IndexedDataset<Sample> {
  return 'get' in source ? source : { length: source.length, get: (index) => source[index]! };
}
