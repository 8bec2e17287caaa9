import { show } from '@x/options/values';
import { Purpose } from '../random/hash.ts';
import { KeyedRandom } from '../random/random.ts';
import { sliceOf, type Job, type PassPlan } from '../batches/job.ts';
import type { Sampler } from './sampler.ts';

/** The jobs of one pass over `numSamples` of the sampler's samples. Earlier batches cost nothing. */
export function* indexedJobs(
  sampler: Sampler,
  numSamples: number,
  datasetLength: number,
  plan: PassPlan,
): Generator<Job> {
  const { seed, epoch, batchSize } = plan;
  const order = sampler.order({ epoch, random: new KeyedRandom(Purpose.order, seed, epoch) });
  for (let offset = plan.firstBatch * batchSize; offset < numSamples; offset += batchSize) {
    const { start, end, isEmpty } = sliceOf(Math.min(batchSize, numSamples - offset), plan.shard);
    const indices = [];
    for (let position = offset + start; position < offset + end; position++) {
      const index = order.at(position) as number;
      if (!Number.isInteger(index) || index < 0 || index >= datasetLength) {
        const valid = `The dataset's indices go from 0 to ${datasetLength - 1}.`;
        throw new RangeError(`The sampler gave ${show(index)} at position ${position}. ${valid}`);
      }
      indices.push(index);
    }
    yield { epoch, indices, isEmpty, firstPosition: offset + start };
  }
}
