export { foldIndices, kFold, type Fold, type FoldOptions } from './folds.ts';
export { logUniform, uniform, uniformInteger, type ParamValue, type ParamRange, type SearchSpace } from './space.ts';
export type { HalvingOptions, SweepOptions } from './sweep-options.ts';
export { sweep } from '#platform/sweep';
export type { SweepResult } from './sweep.ts';
export type { Trial, TrialOutcome, TrialRow } from './trial.ts';
