export * from '@x/collections';
export * from '@x/datamodule';
export * from '@x/distributed';
export * from '@x/events';
export * from '@x/handlers';
export * from '@x/logger';
export * from '@x/lr-handler';
export * from '@x/metrics';
export * from '@x/model-io';
export * from '@x/pretrained';
export * from '@x/sweep';
export * from '@x/tfjs-backend';
export type { EvaluationData, FitData } from './trainer/common/data.ts';
export type { EvaluationResults, FitResult } from './trainer/common/results.ts';
export { TrainerEvents } from './trainer/common/trainer-events.ts';
export type {
  CustomStepTrainerOptions,
  EvaluateOptions,
  EvaluationOutput,
  FitOptions,
  MetricsByName,
  SharedTrainerOptions,
  ObjectiveTrainerOptions,
  PredictingTrainerOptions,
  SupervisedTrainerOptions,
  TrainerOptions,
} from './trainer/common/trainer-options.ts';
export { Trainer } from './trainer/trainer.ts';
export type { StepResult } from './trainer/fitting/training-step.ts';
