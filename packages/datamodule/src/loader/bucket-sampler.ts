import { checkOptionsObject } from '@x/options';
import { checkInteger, show } from '@x/options/values';
import { shuffledRange } from '../random/permutation.ts';
import type { Sampler } from './sampler.ts';

/** How `bucketSampler` groups samples. */
export interface BucketSamplerOptions {
  /** The loader's batch size. */
  batchSize: number;
  /** How many batches are drawn at random and then sorted together. More leave less padding. The default is 50. */
  poolBatches?: number;
}

/** Shuffles so that each batch holds samples of about one length, and needs little padding. Each comes once in a pass. */
export function bucketSampler(lengths: ArrayLike<number>, options: BucketSamplerOptions): Sampler {
  checkOptionsObject('bucketSampler', options, ['batchSize', 'poolBatches']);
  const { batchSize, poolBatches = 50 } = options;
  checkInteger('batchSize', batchSize, 1);
  checkInteger('poolBatches', poolBatches, 1);
  const own = Float64Array.from(lengths);
  const bad = own.findIndex((length) => !(length >= 0));
  if (bad >= 0) throw new RangeError(`Length ${bad} is ${show(lengths[bad])}. Lengths must be numbers of at least 0.`);

  const batches = Math.floor(own.length / batchSize);
  const whole = batches * batchSize;
  return {
    length: own.length,
    batchSize,
    order({ random }) {
      const drawn = shuffledRange(own.length, random);
      // A short last batch stays as drawn. Sorted, it would hold the longest samples, and dropLast would never train on them.
      for (let start = 0; start < whole; start += poolBatches * batchSize) {
        drawn.subarray(start, Math.min(whole, start + poolBatches * batchSize)).sort((a, b) => own[a]! - own[b]!);
      }
      const turns = shuffledRange(batches, random);
      return {
        at: (position) =>
          drawn[
            position < whole ? turns[Math.floor(position / batchSize)]! * batchSize + (position % batchSize) : position
          ],
      };
    },
  };
}
