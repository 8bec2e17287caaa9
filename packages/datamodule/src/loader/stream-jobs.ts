import { Purpose } from '../random/hash.ts';
import { KeyedRandom, type Random } from '../random/random.ts';
import { sliceOf, type Job, type PassPlan } from '../batches/job.ts';
import { SampleKeeper } from '../batches/sample-keeper.ts';

type Stream = Iterable<unknown> | AsyncIterable<unknown>;
export type OpenedStream = Stream | Promise<Stream>;

interface Entry {
  index: number;
  sample: unknown;
}

/** Shuffles and groups a stream's samples. Every rank reads all of them and keeps its slice of each batch. */
export class StreamBatcher {
  readonly #plan: PassPlan;
  readonly #windowSize: number;
  readonly #random: Random;
  readonly #window: Entry[] = [];
  readonly #keeper = new SampleKeeper();
  #batch: Entry[] = [];
  #samplesRead = 0;
  #batchesMade = 0;

  constructor(plan: PassPlan, windowSize: number) {
    this.#plan = plan;
    this.#windowSize = windowSize;
    this.#random = new KeyedRandom(Purpose.order, plan.seed, plan.epoch);
  }

  push(sample: unknown): Job | undefined {
    this.#window.push({ index: this.#samplesRead++, sample: this.#keeper.keep(sample) });
    return this.#window.length < this.#windowSize ? undefined : this.#draw();
  }

  *flush(): Generator<Job> {
    while (this.#window.length > 0) {
      const job = this.#draw();
      if (job) yield job;
    }
    const last = this.#batch.length > 0 && !this.#plan.dropLast && this.#finishBatch();
    if (last) yield last;
    if (this.#batchesMade < this.#plan.firstBatch) {
      throw new Error(
        `The stream ended after ${this.#batchesMade} batches, but its state was saved after ${this.#plan.firstBatch}. ` +
          'To resume, a stream must give the same samples again.',
      );
    }
  }

  #draw(): Job | undefined {
    const window = this.#window;
    const chosen = window.length > 1 ? this.#random.int(window.length) : 0;
    this.#batch.push(window[chosen]!);
    window[chosen] = window.at(-1)!;
    window.pop();
    return this.#batch.length === this.#plan.batchSize ? this.#finishBatch() : undefined;
  }

  #finishBatch(): Job | undefined {
    const { start, end, isEmpty } = sliceOf(this.#batch.length, this.#plan.shard);
    const own = this.#batch.slice(start, end);
    this.#batch = [];
    if (this.#batchesMade++ < this.#plan.firstBatch) return undefined;
    const [indices, samples] = [own.map(({ index }) => index), own.map(({ sample }) => sample)];
    return { epoch: this.#plan.epoch, indices, samples, isEmpty };
  }
}

export function* streamJobs(stream: Iterable<unknown>, batcher: StreamBatcher): Generator<Job> {
  for (const sample of stream) {
    const job = batcher.push(sample);
    if (job) yield job;
  }
  yield* batcher.flush();
}

export async function* asyncStreamJobs(
  stream: OpenedStream,
  batcher: StreamBatcher,
  signal: AbortSignal,
): AsyncGenerator<Job> {
  for await (const sample of await stream) {
    if (signal.aborted) return;
    const job = batcher.push(sample);
    if (job) yield job;
  }
  yield* batcher.flush();
}
