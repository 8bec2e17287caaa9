import { createRequire } from 'node:module';
import type { Piscina } from 'piscina';
import { messageOf } from '../check.ts';
import type { Job } from '../batches/job.ts';
import { collateJob, loadSample, type Pipeline } from '../batches/pipeline.ts';
import { SampleError } from '../batches/sample-error.ts';
import { compact } from './compact.ts';
import type { Reply, Task, WorkerSetup } from './protocol.ts';
import { setupFor } from './setup-for.ts';

/** Long enough to span a validation run; short enough that a dropped loader's threads do not pile up. */
const IDLE_MILLISECONDS = 30_000;
const CLOSING_MILLISECONDS = 10_000;

const require = createRequire(import.meta.url);

/** Makes batches in worker threads. A dataset or a collate function that is not portable runs in this thread. */
export class WorkerPool {
  readonly #pipeline: Pipeline;
  readonly #setup: WorkerSetup;
  readonly #size: number;
  #threads: Piscina<Task, Reply> | undefined;
  #batchesUnderWay = 0;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(pipeline: Pipeline, size: number) {
    this.#pipeline = pipeline;
    this.#setup = setupFor(pipeline);
    this.#size = size;
  }

  async makeBatch(job: Job): Promise<unknown> {
    this.#batchesUnderWay++;
    clearTimeout(this.#idleTimer);
    try {
      return await this.#run(job);
    } finally {
      if (--this.#batchesUnderWay === 0) this.#idleTimer = setTimeout(() => this.close(), IDLE_MILLISECONDS).unref();
    }
  }

  async close(): Promise<void> {
    const threads = this.#threads;
    this.#threads = undefined;
    // Native code, such as an image decoder, can crash the process if its thread is ended in mid-call.
    await threads?.close({ force: true });
  }

  async #run(job: Job): Promise<unknown> {
    const row = new Int32Array(new SharedArrayBuffer(4)).fill(-1);
    const threads = (this.#threads ??= this.#start());
    const task = { job: this.#setup.dataset ? job : { ...job, samples: compact(await this.#read(job)) }, row };
    const reply = await threads.run(task).catch((cause: unknown) => {
      const index = job.indices[Atomics.load(row, 0)];
      if (index !== undefined)
        throw new SampleError(index, new Error(`its worker died: ${messageOf(cause)}`, { cause }));
      throw new Error(`A worker failed on the batch from sample ${job.indices[0]}: ${messageOf(cause)}`, { cause });
    });
    if ('cause' in reply) throw new SampleError(reply.index, reply.cause);
    return this.#setup.collates ? reply.result : collateJob(this.#pipeline, job, reply.result as unknown[]);
  }

  #read(job: Job): Promise<unknown[]> {
    const { seed, dataset } = this.#pipeline;
    return Promise.all(job.indices.map((_, row) => loadSample({ seed, dataset }, job, row)));
  }

  #start(): Piscina<Task, Reply> {
    // Loaded here, so that a program without workers does not wait for it.
    const library = require('piscina') as { Piscina: typeof Piscina };
    const threads = new library.Piscina<Task, Reply>({
      // The "imports" of package.json lead to the source or the built file, whichever is running.
      filename: require.resolve('#worker'),
      workerData: this.#setup,
      // Below its minimum the pool replaces a dead thread. Above it, queued batches would wait forever.
      minThreads: this.#size,
      maxThreads: this.#size,
      closeTimeout: CLOSING_MILLISECONDS,
      atomics: 'disabled',
      recordTiming: false,
    });
    // A thread that dies with no task is replaced; one with a task rejects it.
    return threads.on('error', () => {});
  }
}
