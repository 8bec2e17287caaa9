import { asProbabilities } from '../inputs/as-read.ts';
import { matchesElementwise, shapeMismatch, toArrays, type MetricArray, type MetricInput } from '../inputs/to-array.ts';

/** Predictions and targets that pair up one to one, or undefined for an empty batch. Nothing is broadcast. */
export function readPairs(
  who: string,
  predictions: MetricInput,
  targets: MetricInput,
): [MetricArray, MetricArray] | undefined {
  const arrays = toArrays(who, predictions, targets);
  if (arrays && !matchesElementwise(arrays[0].shape, arrays[1].shape)) {
    throw shapeMismatch(who, ...arrays, 'Give one prediction for each target.');
  }
  return arrays && [asProbabilities(arrays[0]), arrays[1]];
}
