import type { SearchSpace, Trial, TrialOutcome } from '@x/train';
import type { RunFlags } from './flags.ts';
import { tasks } from './tasks/index.ts';
import { train } from './train.ts';

/** One trial of a sweep is an ordinary run, with some flags replaced. */
export default function runTrial(trial: Trial<SearchSpace, { task: string; flags: RunFlags }>): Promise<TrialOutcome> {
  const { params, shared, dir } = trial;
  const task = tasks.find(({ name }) => name === shared.task)!;
  return train(task, { ...shared.flags, ...params, out: dir, resume: true }, trial);
}
