import type { MetricInput } from '../inputs/to-array.ts';

/** A metric's progress, as a copy made of numbers, strings and typed arrays. */
export type MetricStateDict = Record<string, unknown>;

/** A figure that is built up piece by piece, and can be saved, restored and merged with those of other ranks. */
export interface Accumulator<Result = number> {
  /** The figure for everything since the last reset. It changes nothing. */
  compute(): Result;
  reset(): void;
  stateDict(): MetricStateDict;
  loadStateDict(dict: MetricStateDict): void;
  /** Adds what another instance with the same options has seen. */
  merge(dict: MetricStateDict): void;
}

/** An accumulator that compares predictions with targets. */
export interface Metric<Result = number> extends Accumulator<Result> {
  /** Adds a batch. An empty one changes nothing, nor does one that is refused. A sample of weight 2 counts twice. */
  update(predictions: MetricInput, targets: MetricInput, sampleWeight?: MetricInput): void;
}
