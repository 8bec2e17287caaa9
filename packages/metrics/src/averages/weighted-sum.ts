import { inspect } from '@x/platform';

export interface WeightedSum {
  sum: number;
  /** What rounding has dropped from `sum`. */
  error: number;
  weight: number;
}

export const EMPTY_SUM: WeightedSum = { sum: 0, error: 0, weight: 0 };

/** Neumaier's summation: the mean does not drift with the length of the stream or the order of merging. */
export function addSums(a: WeightedSum, b: WeightedSum): WeightedSum {
  const sum = a.sum + b.sum;
  const dropped = Math.abs(a.sum) >= Math.abs(b.sum) ? a.sum - sum + b.sum : b.sum - sum + a.sum;
  return { sum, error: Number.isFinite(sum) ? a.error + b.error + dropped : 0, weight: a.weight + b.weight };
}

export const meanOf = ({ sum, error, weight }: WeightedSum): number => (sum + error) / weight;

/** `value * weight`, where a weight of 0 also cancels NaN, the mean loss of an empty batch. */
export function weigh(who: string, value: number, weight: number): number {
  if (typeof value !== 'number' || !Number.isFinite(weight) || weight < 0) {
    const found = [value, weight].map((argument) => inspect(argument, { depth: -1 })).join(' and ');
    throw new TypeError(`${who}.update takes a number and a finite weight of 0 or more, but got ${found}.`);
  }
  return weight === 0 ? 0 : value * weight;
}
