import { messageOf } from '../check.ts';

/** A sample could not be loaded, transformed or put into its batch. `cause` is what was thrown. */
export class SampleError extends Error {
  override readonly name = 'SampleError';
  /** The sample's index in the loader's dataset, or its place in a stream. */
  readonly index: number;

  constructor(index: number, cause: unknown) {
    super(`Sample ${index} failed: ${messageOf(cause)}`, { cause });
    this.index = index;
  }
}
