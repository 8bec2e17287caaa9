import { checkOptionNames } from '@x/options';
import { checkInteger, show } from '@x/options/values';
import type { PassContext } from '../datasets/dataset.ts';
import { permutation } from '../random/permutation.ts';
import { KeyedRandom } from '../random/random.ts';

/** The dataset's index at each position of a pass. An array or a typed array will do. */
export interface Order {
  at(position: number): number | undefined;
}

/** Decides which samples a pass has, and in what order. */
export interface Sampler {
  /** The number of samples in a pass. */
  readonly length: number;
  /** The batch size that the order is made for, if any. A loader with another is refused. */
  readonly batchSize?: number;
  /** The order of one pass. It must depend on `pass` alone, or resumed runs and ranks will disagree. */
  order(pass: PassContext): Order;
}

/** How many samples `weightedSampler` draws, and how. */
export interface WeightedSamplerOptions {
  /** The number of samples in a pass. The default is the number of weights. */
  numSamples?: number;
  /** Whether a sample can come more than once in a pass. The default is true. */
  replacement?: boolean;
}

export function plainSampler(length: number, shuffle: boolean): Sampler {
  return { length, order: ({ random }) => (shuffle ? permutation(length, random) : { at: (position) => position }) };
}

/** Draws each sample with a chance in proportion to its weight. */
export function weightedSampler(weights: ArrayLike<number>, options: WeightedSamplerOptions = {}): Sampler {
  checkOptionNames('weightedSampler', options, ['numSamples', 'replacement']);
  const { numSamples: length = weights.length, replacement = true } = options;
  checkInteger('numSamples', length, 1);
  const own = Float64Array.from(weights);
  const bad = own.findIndex((weight) => !(weight >= 0 && weight < Infinity));
  if (bad >= 0)
    throw new RangeError(`Weight ${bad} is ${show(weights[bad])}. Weights must be finite and not negative.`);
  const candidates = Uint32Array.from(own.keys()).filter((index) => own[index]! > 0);
  if (candidates.length < (replacement ? 1 : length)) {
    throw new RangeError(`Cannot draw ${length} samples when ${candidates.length} have a weight above 0.`);
  }
  if (!replacement) {
    return {
      length,
      order({ random }) {
        // Each sample arrives after an exponential wait whose rate is its weight (Efraimidis and Spirakis).
        const arrivals = own.map((weight) => -Math.log(1 - random.float()) / weight);
        return candidates.toSorted((a, b) => arrivals[a]! - arrivals[b]!);
      },
    };
  }
  let total = 0;
  const upperEnds = Float64Array.from(candidates, (index) => (total += own[index]!));
  return {
    length,
    order({ random }) {
      const passKey = random.int(2 ** 53);
      return {
        at: (position) => candidates[firstAbove(upperEnds, new KeyedRandom(passKey, position).float() * total)],
      };
    },
  };
}

function firstAbove(ascending: Float64Array, value: number): number {
  let [low, high] = [0, ascending.length - 1];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ascending[middle]! > value) high = middle;
    else low = middle + 1;
  }
  return low;
}
