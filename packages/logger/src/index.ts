export {
  Logger,
  type ConfusionMatrixLogOptions,
  type LoggedImage,
  type LoggedMetrics,
  type LoggedModel,
  type LoggerState,
  type RunStatus,
  type StepOptions,
} from './core/logger.ts';
export { rankZeroExperiment } from './core/rank-zero-experiment.ts';
export { CsvLogger } from './csv/csv-logger.ts';
export type { FileLoggerOptions } from './files/file-logger.ts';
export { LoggerGroup } from './logger-group.ts';
