import { checkInteger, show } from '@x/options/values';
import { isAsyncFunction, isSyncGeneratorFunction, isThenable } from '../check.ts';
import type { IndexedDataset, StreamingDataset } from '../datasets/dataset.ts';
import { Purpose } from '../random/hash.ts';
import { KeyedRandom } from '../random/random.ts';
import { indexedJobs } from './indexed-jobs.ts';
import type { Job, PassPlan } from '../batches/job.ts';
import type { UntypedOptions } from './loader-options.ts';
import { plainSampler } from './sampler.ts';
import { asyncStreamJobs, StreamBatcher, streamJobs, type OpenedStream } from './stream-jobs.ts';

/** What a loader needs of its data, whether indexed or streaming. */
export interface JobSource {
  numSamples?: number;
  isAsync: boolean;
  jobs(plan: PassPlan): Generator<Job>;
  asyncJobs(plan: PassPlan, signal: AbortSignal): Generator<Job> | AsyncGenerator<Job>;
}

export function indexedSource(dataset: IndexedDataset<unknown>, batchSize: number, options: UntypedOptions): JobSource {
  checkInteger("The dataset's length", dataset.length, 0);
  const sampler = options.sampler ?? plainSampler(dataset.length, options.shuffle ?? false);
  const numSamples = sampler.length - (options.dropLast ? sampler.length % batchSize : 0);
  if (numSamples === 0 && sampler.length > 0) {
    throw new RangeError(`dropLast leaves no batch of ${batchSize} from ${sampler.length} samples. Lower batchSize.`);
  }
  const jobs = (plan: PassPlan): Generator<Job> => indexedJobs(sampler, numSamples, dataset.length, plan);
  return { numSamples, isAsync: isAsyncFunction(dataset.get), jobs, asyncJobs: jobs };
}

export function streamSource(stream: StreamingDataset<unknown>, options: UntypedOptions): JobSource {
  const isFunction = typeof stream === 'function';
  if (
    !isFunction &&
    !(typeof stream === 'object' && stream !== null && (Symbol.iterator in stream || Symbol.asyncIterator in stream))
  ) {
    const wrap = 'Wrap arrays of rows with inMemory({ x, y }), and a tf.data.Dataset with fromDataset().';
    const cure = isThenable(stream) ? 'Await it first.' : wrap;
    throw new TypeError(`A dataset is an array, a { length, get }, or an iterable, not ${show(stream)}. ${cure}`);
  }
  // Generators and Node's streams have nothing left for a second pass.
  const isOneShot = 'next' in stream || 'pipe' in stream || 'getReader' in stream;
  let wasOpened = false;
  const open = ({ seed, epoch }: PassPlan): OpenedStream => {
    if (isFunction) return stream({ epoch, random: new KeyedRandom(Purpose.source, seed, epoch) });
    if (isOneShot && wasOpened) {
      throw new Error('This stream can be read only once. For several passes, pass a function that opens it anew.');
    }
    wasOpened = true;
    return stream;
  };
  const windowSize = options.shuffle === false ? 1 : (options.shuffleBuffer ?? 1);
  return {
    isAsync: isFunction
      ? !isSyncGeneratorFunction(stream)
      : typeof (stream as Iterable<unknown>)[Symbol.iterator] !== 'function',
    jobs: (plan) => streamJobs(open(plan) as Iterable<unknown>, new StreamBatcher(plan, windowSize)),
    asyncJobs: (plan, signal) => asyncStreamJobs(open(plan), new StreamBatcher(plan, windowSize), signal),
  };
}
