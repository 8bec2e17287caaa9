/** How `allReduce` combines the ranks' values. */
export type ReduceOp = 'sum' | 'min' | 'max';

/** The arrays that `allReduce` takes. */
export type ReducibleArray = Float32Array | Float64Array | Int32Array;

/** Collective operations. Every rank makes the same calls in the same order; each blocks until all have made it. */
export interface Communicator {
  /** This process's place in the job, from 0. */
  readonly rank: number;
  /** This process's place among the ranks of its host, from 0. */
  readonly localRank: number;
  /** The number of ranks in the job. */
  readonly worldSize: number;
  /** Combines the ranks' arrays element by element, in place. All ranks get the same bits. The default is `'sum'`. */
  allReduce(values: ReducibleArray, op?: ReduceOp): void;
  /** Overwrites `values` with those of rank `root`, 0 by default. */
  broadcast(values: ArrayBufferView, root?: number): void;
  /** Gives a copy of each rank's value, in rank order. A value is anything that `structuredClone` takes. */
  allGather<T>(value: T): T[];
  /** Waits for all ranks. */
  barrier(): void;
}
