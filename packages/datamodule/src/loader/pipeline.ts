import { isNdArray } from '@x/collections';
import { isThenable } from '../check.ts';
import type { IndexedDataset } from '../datasets/dataset.ts';
import { Purpose } from '../random/hash.ts';
import { KeyedRandom } from '../random/random.ts';
import { collate, CollateError } from './collate.ts';
import type { Job } from './job.ts';
import { SampleError } from './sample-error.ts';
import type { SampleContext, Transform } from './transform.ts';

/** The steps from an index to a batch. The loader's thread and each worker hold the steps that they run. */
export interface Pipeline {
  seed: number;
  dataset?: IndexedDataset<unknown>;
  transform?: Transform<unknown>;
  collate?: (samples: unknown[]) => unknown;
}

function contextOf({ seed }: Pipeline, { epoch, indices }: Job, row: number): SampleContext {
  const index = indices[row]!;
  return { index, epoch, random: new KeyedRandom(Purpose.sample, seed, epoch, index) };
}

function refusePromise(value: unknown): unknown {
  if (!isThenable(value)) return value;
  value.then(undefined, () => {});
  throw new TypeError('it came as a promise. Declare get() or the transform `async`, or pass prefetch: 2.');
}

function loadSampleSync(pipeline: Pipeline, job: Job, row: number): unknown {
  const { dataset, transform } = pipeline;
  const context = contextOf(pipeline, job, row);
  try {
    const sample = refusePromise(job.samples ? job.samples[row] : dataset!.get(context.index, context));
    return transform ? refusePromise(transform(sample, context)) : sample;
  } catch (cause) {
    throw new SampleError(context.index, cause);
  }
}

export async function loadSample(pipeline: Pipeline, job: Job, row: number): Promise<unknown> {
  const { dataset, transform } = pipeline;
  const context = contextOf(pipeline, job, row);
  try {
    const sample = await (job.samples ? job.samples[row] : dataset!.get(context.index, context));
    return transform ? await transform(sample, context) : sample;
  } catch (cause) {
    throw new SampleError(context.index, cause);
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

function gatherBatch({ dataset, transform, collate }: Pipeline, job: Job): unknown {
  if (transform || collate) return undefined;
  return dataset?.getBatch?.(job.isEmpty ? [] : job.indices);
}

export function makeBatchSync(pipeline: Pipeline, job: Job): unknown {
  const gathered = gatherBatch(pipeline, job);
  if (gathered !== undefined) return gathered;
  const samples = job.indices.map((_, row) => loadSampleSync(pipeline, job, row));
  return collateJob(pipeline, job, samples);
}

export async function makeBatch(pipeline: Pipeline, job: Job): Promise<unknown> {
  const gathered = gatherBatch(pipeline, job);
  if (gathered !== undefined) return gathered;
  const samples = await Promise.all(job.indices.map((_, row) => loadSample(pipeline, job, row)));
  return collateJob(pipeline, job, samples);
}
