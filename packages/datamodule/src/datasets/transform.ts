import type { Random } from '../random/random.ts';

/** What a dataset or a transform is told about the sample it is making. */
export interface SampleContext {
  /** The sample's index in the loader's dataset, or its place in a stream. */
  readonly index: number;
  /** The number of passes before this one. */
  readonly epoch: number;
  /** Draws that depend only on the loader's seed, the epoch and the sample's place in the pass. */
  readonly random: Random;
}

/** Makes a new sample from a sample, leaving that one as it is. It may be an `async` function. */
export type Transform<Input, Output = Input> = (sample: Input, context: SampleContext) => Output;

/** What a batch transform is told. */
export interface BatchContext {
  /** The number of passes before this one. */
  readonly epoch: number;
  /** Draws that depend only on the loader's seed, the epoch and the batch's place in the pass. */
  readonly random: Random;
}
