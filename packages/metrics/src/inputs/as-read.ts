import type { MetricArray } from './to-array.ts';

export function softmax(logits: number[]): number[] {
  const largest = logits.reduce((a, b) => Math.max(a, b));
  const weights = logits.map((logit) => Math.exp(logit - largest));
  const total = weights.reduce((a, b) => a + b);
  return weights.map((weight) => weight / total);
}

/** The predictions or, where a loss has read them as logits, the probabilities that they stand for. */
export function asProbabilities(predictions: MetricArray): MetricArray {
  const { data, shape, activation } = predictions;
  if (activation === 'sigmoid') return { data: Float64Array.from(data, (logit) => 1 / (1 + Math.exp(-logit))), shape };
  if (activation !== 'softmax') return predictions;
  const [values, width] = [Float64Array.from(data), shape.at(-1)!];
  for (let at = 0; at < values.length; at += width) values.set(softmax([...values.subarray(at, at + width)]), at);
  return { data: values, shape };
}
