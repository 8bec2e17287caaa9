import { isNdArray } from '@x/collections';
import { isThenable } from '../check.ts';
import type { IndexedDataset } from '../datasets/dataset.ts';
import { Purpose } from '../random/hash.ts';
import { KeyedRandom } from '../random/random.ts';
import { collate, CollateError } from './collate.ts';
import type { Job } from './job.ts';
import { SampleError } from './sample-error.ts';
import { kept } from './sample-keeper.ts';
import type { SampleContext, Transform } from '../datasets/transform.ts';

/** The steps from an index to a batch. The loader's thread and each worker hold the steps that they run. */
export interface Pipeline {
  seed: number;
  dataset?: IndexedDataset<unknown>;
  transform?: Transform<unknown>;
  collate?: (samples: unknown[]) => unknown;
}

/** The dataset and the transform draw apart, since they may run in different threads. */
function contextOf({ seed }: Pipeline, job: Job, row: number, purpose: number): SampleContext {
  const { epoch, indices, firstPosition } = job;
  const index = indices[row]!;
  const place = firstPosition === undefined ? index : firstPosition + row;
  return { index, epoch, random: new KeyedRandom(purpose, seed, epoch, place) };
}

const keptOnArrival = (source: object, sample: unknown): unknown =>
  isThenable(sample) ? sample.then((arrived) => kept(source, arrived)) : kept(source, sample);

function read(pipeline: Pipeline, job: Job, row: number): unknown {
  if (job.samples) return job.samples[row];
  const dataset = pipeline.dataset!;
  return keptOnArrival(dataset, dataset.get(job.indices[row]!, contextOf(pipeline, job, row, Purpose.sample)));
}

function transformed(pipeline: Pipeline, job: Job, row: number, sample: unknown): unknown {
  const { transform } = pipeline;
  return transform
    ? keptOnArrival(transform, transform(sample, contextOf(pipeline, job, row, Purpose.transform)))
    : sample;
}

function refusePromise(value: unknown): unknown {
  if (!isThenable(value)) return value;
  value.then(undefined, () => {});
  throw new TypeError('it came as a promise. Declare get() or the transform `async`, or pass prefetch: 2.');
}

function loadSampleSync(pipeline: Pipeline, job: Job, row: number): unknown {
  try {
    return refusePromise(transformed(pipeline, job, row, refusePromise(read(pipeline, job, row))));
  } catch (cause) {
    throw new SampleError(job.indices[row]!, cause);
  }
}

export async function loadSample(pipeline: Pipeline, job: Job, row: number): Promise<unknown> {
  try {
    return await transformed(pipeline, job, row, await read(pipeline, job, row));
  } catch (cause) {
    throw new SampleError(job.indices[row]!, cause);
  }
}

/** A batch of one row, cut down to none. */
function withoutRows(batch: unknown): unknown {
  if (isNdArray(batch)) return { data: batch.data.slice(0, 0), shape: [0, ...batch.shape.slice(1)] };
  if (ArrayBuffer.isView(batch)) return (batch as Uint8Array).slice(0, 0);
  if (Array.isArray(batch)) return batch.length === 1 && !isNdArray(batch[0]) ? [] : batch.map(withoutRows);
  if (batch?.constructor !== Object) return batch;
  return Object.fromEntries(Object.entries(batch).map(([key, field]) => [key, withoutRows(field)]));
}

export function collateJob(pipeline: Pipeline, job: Job, samples: unknown[]): unknown {
  try {
    const batch = (pipeline.collate ?? collate)(samples);
    return job.isEmpty ? withoutRows(batch) : batch;
  } catch (error) {
    throw error instanceof CollateError ? new SampleError(job.indices[error.row] ?? job.indices[0]!, error) : error;
  }
}

function gatherBatch({ dataset, transform, collate }: Pipeline, job: Job, spare?: unknown): unknown {
  if (transform || collate) return undefined;
  return dataset?.getBatch?.(job.isEmpty ? [] : job.indices, spare);
}

export function makeBatchSync(pipeline: Pipeline, job: Job, spare?: unknown): unknown {
  const gathered = gatherBatch(pipeline, job, spare);
  if (gathered !== undefined) return gathered;
  const samples = job.indices.map((_, row) => loadSampleSync(pipeline, job, row));
  return collateJob(pipeline, job, samples);
}

export async function makeBatch(pipeline: Pipeline, job: Job, spare?: unknown): Promise<unknown> {
  const gathered = gatherBatch(pipeline, job, spare);
  if (gathered !== undefined) return gathered;
  const samples = await Promise.all(job.indices.map((_, row) => loadSample(pipeline, job, row)));
  return collateJob(pipeline, job, samples);
}
