import { toArray, type MetricArray, type MetricInput } from './to-array.ts';

/** The weights, with 0 for each target that the loss ignores. */
export function withoutIgnored(
  who: string,
  targets: MetricArray,
  given: MetricArray | undefined,
): MetricArray | undefined {
  const { data, shape, ignoreIndex } = targets;
  if (ignoreIndex === undefined) return given;
  const weights = readWeights(who, given, shape);
  return { data: Float64Array.from(data, (label, at) => (label === ignoreIndex ? 0 : (weights?.[at] ?? 1))), shape };
}

/**
 * A weight for each value of an array of `shape`, or undefined if none is given.
 * Weights have the first axes of that shape: one for each sample, or for each position.
 */
export function readWeights(
  who: string,
  input: MetricInput | undefined,
  shape: readonly number[],
): Float64Array | undefined {
  if (input === undefined) return undefined;
  const { data, shape: own } = toArray(input, `${who}: sample weights`);
  const axes = own.slice(0, own.findLastIndex((size) => size !== 1) + 1 || 1);
  if (!axes.every((size, axis) => size === shape[axis])) {
    throw new RangeError(
      `${who}: sample weights of shape [${own.join(', ')}] do not fit [${shape.join(', ')}]. ` +
        'Give one for each sample, or for each position.',
    );
  }
  const repeats = shape.slice(axes.length).reduce((a, b) => a * b, 1);
  const weights = new Float64Array(data.length * repeats);
  for (let index = 0; index < data.length; index++) {
    const weight = data[index]!;
    if (weight >= 0 && weight < Infinity) weights.fill(weight, index * repeats, (index + 1) * repeats);
    else throw new RangeError(`${who}: sample weight ${index} is ${weight}. It must be finite and not negative.`);
  }
  return weights;
}
