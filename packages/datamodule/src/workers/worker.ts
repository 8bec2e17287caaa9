import { applyToCollection } from '@x/collections';
import { move, transferableSymbol, valueSymbol, workerData } from 'piscina';
import { messageOf } from '../check.ts';
import { collateJob, loadSample, type Pipeline } from '../batches/pipeline.ts';
import { SampleError } from '../batches/sample-error.ts';
import { compact } from './compact.ts';
import { followRecipe } from '../datasets/portable.ts';
import type { Reply, Task, WorkerSetup } from './protocol.ts';

const setup = workerData as WorkerSetup;
let ready: Promise<Pipeline> | undefined;

async function makePipeline(): Promise<Pipeline> {
  const recipes = [setup.dataset, setup.transform, setup.collate];
  const [dataset, transform, collate] = await Promise.all(recipes.map((recipe) => recipe && followRecipe(recipe)));
  return { seed: setup.seed, dataset, transform, collate } as Pipeline;
}

/** A reply that cannot be copied would end the thread, and lose the error. */
function sendable(thrown: unknown): unknown {
  try {
    return structuredClone(thrown);
  } catch {
    return Object.assign(new Error(messageOf(thrown)), { stack: (thrown as Error).stack });
  }
}

/** Gives the reply's buffers to the loader's thread, in place of copies. */
function handOver(reply: Reply): Reply {
  const buffers: ArrayBufferLike[] = [];
  applyToCollection(reply, { is: ArrayBuffer.isView }, (view: ArrayBufferView) => (buffers.push(view.buffer), view));
  return move({ [transferableSymbol]: buffers, [valueSymbol]: reply } as never) as never;
}

/** The worker threads' entry point: makes one batch. */
export default async function work({ job, row }: Task): Promise<Reply> {
  const pipeline = await (ready ??= makePipeline());
  try {
    const samples = [];
    for (let i = 0; i < job.indices.length; i++) {
      Atomics.store(row, 0, i);
      samples.push(await loadSample(pipeline, job, i));
    }
    Atomics.store(row, 0, -1);
    const result = setup.collates ? collateJob(pipeline, job, samples) : compact(samples);
    // A user's collate function may give buffers that it still needs.
    return setup.collates && !setup.collate ? handOver({ result }) : { result };
  } catch (error) {
    if (error instanceof SampleError) return { index: error.index, cause: sendable(error.cause) };
    throw error;
  }
}
