import { join } from 'node:path';
import { resultFile } from './sweep-folder.ts';
import type { Trial } from './trial.ts';

/** One run of a trial's module, as its process is told it. */
export interface Call {
  module: string;
  monitor: string;
  trial: Omit<Trial, 'signal'>;
  /** Only to tell the trial that it is pruned. */
  isFarewell: boolean;
}

/** Set in a trial's process, to the file that holds its call. */
export const CALL_VARIABLE = 'X_TRAIN_SWEEP_CALL';

/** The exit code of a process whose module is unusable, which is no fault of the trial's parameters. */
export const UNUSABLE = 78;

export const recordFileOf = ({ trial, isFarewell }: Call): string =>
  isFarewell ? join(trial.dir, 'pruned.json') : resultFile(trial.dir, trial.epochs);
