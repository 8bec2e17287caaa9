import type { ParamsOf, SearchSpace } from './space.ts';

/** What the default export of a trial's module is called with. */
export interface Trial<Space extends SearchSpace = SearchSpace, Shared = unknown> {
  /** Its row in the table, from 0. */
  id: number;
  params: ParamsOf<Space>;
  /** The sweep's option of that name. */
  shared: Shared;
  /** Its own folder. A later call goes on from the checkpoints that an earlier one left here. */
  dir: string;
  /** The epoch to stop after in this call. */
  epochs: number;
  /** The epoch that a trial reaches unless it is pruned. Size schedules by this. */
  maxEpochs: number;
  /** Give it to `fit`. A pruned trial that has read it is called once more with it aborted, so that its logs say so. */
  readonly signal: AbortSignal;
}

/** What a trial returns. */
export interface TrialOutcome {
  /** The monitored value, and any other numbers for the table. */
  metrics: Readonly<Record<string, unknown>>;
  /** The path of the weights that scored so. */
  checkpoint?: string;
}

/** How one trial ended. */
export interface TrialRow<Space extends SearchSpace = SearchSpace> {
  id: number;
  status: 'success' | 'pruned' | 'failed';
  params: ParamsOf<Space>;
  /** The epoch that it was last scored at; 0 if it never was. */
  epochs: number;
  /** The numbers that it returned then. */
  metrics: Record<string, number>;
  checkpoint?: string;
  /** Why it failed. The rest is in `output.log` in its folder. */
  error?: string;
  dir: string;
}
