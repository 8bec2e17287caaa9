export { Checkpoint, type ResumeOptions } from './checkpoint/checkpoint.ts';
export type { CheckpointOptions } from './checkpoint/checkpoint-options.ts';
export {
  readCheckpoint,
  type CheckpointContents,
  type CheckpointInfo,
  type ReadCheckpointOptions,
} from './checkpoint/read-checkpoint.ts';
export { findLearningRate, type FindLearningRateOptions, type LearningRateSweep } from './find-learning-rate.ts';
export { Profiler, type Profile, type ProfileEntry } from './monitoring/profiler.ts';
export { ProgressBar } from './monitoring/progress-bar.ts';
export type { ProgressBarOptions } from './monitoring/progress-display.ts';
export { loadSafetensors, type Safetensors } from './safetensors/load-safetensors.ts';
export { openSafetensors, type OpenSafetensors, type StoredTensor } from './safetensors/open-safetensors.ts';
export { saveSafetensors } from './safetensors/save-safetensors.ts';
export type { Stateful } from './stateful.ts';
export { EarlyStopping, type EarlyStoppingOptions, type EarlyStoppingStateDict } from './stopping/early-stopping.ts';
export { StopOnNonFinite, type StopOnNonFiniteOptions } from './stopping/stop-on-non-finite.ts';
export { StopOnSignal } from '#platform/stopping/stop-on-signal';
export type { StopOnSignalOptions } from './stopping/stop-on-signal.ts';
export { getStopReason, type StopReason } from './stopping/stop-reason.ts';
export { TimeLimit, type TimeLimitOptions } from './stopping/time-limit.ts';
export { loadWeights, type LoadWeightsOptions, type LoadWeightsReport } from './weights/load-weights.ts';
export { removeCheckpoints } from './checkpoint/remove-checkpoints.ts';
