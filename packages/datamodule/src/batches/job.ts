/** Which slice of every batch a loader gives. */
export interface Shard {
  readonly rank: number;
  readonly worldSize: number;
}

/** The work of making one rank's part of one batch. */
export interface Job {
  epoch: number;
  indices: number[];
  /** Where the first of them is in a pass over indexed data. A sampler may repeat an index, so draws go by this. */
  firstPosition?: number;
  /** The samples at `indices`, where they have been read already. */
  samples?: unknown[];
  /** The rank's slice has no rows. The one sample is there only to give the batch its fields and shapes. */
  isEmpty: boolean;
}

/** The rows that a rank loads of a batch of `size`. Low ranks take the remainder, so rank zero always has some. */
export function sliceOf(size: number, { rank, worldSize }: Shard): { start: number; end: number; isEmpty: boolean } {
  const startOf = (r: number): number => r * Math.floor(size / worldSize) + Math.min(r, size % worldSize);
  if (rank >= size) return { start: 0, end: 1, isEmpty: true };
  return { start: startOf(rank), end: startOf(rank + 1), isEmpty: false };
}

/** One pass over the data, from batch `firstBatch` on. */
export interface PassPlan {
  seed: number;
  epoch: number;
  firstBatch: number;
  batchSize: number;
  dropLast: boolean;
  shard: Shard;
}
