import type { Job } from '../batches/job.ts';
import type { Recipe } from '../datasets/portable.ts';

/** What a worker is started with: how to make the steps that it runs. */
export interface WorkerSetup {
  seed: number;
  dataset?: Recipe;
  transform?: Recipe;
  collate?: Recipe;
  /** False when the collate function exists only in the loader's thread, so the worker sends back samples. */
  collates: boolean;
}

export interface Task {
  job: Job;
  /** Shared memory with the row being worked on, or -1. It outlives a worker that dies. */
  row: Int32Array;
}

/** Cloning an error drops its own fields, so the index travels beside it. */
export type Reply = { result: unknown } | { index: number; cause: unknown };
