export {
  Logger,
  type BestResult,
  type ConfusionMatrixLogOptions,
  type LoggedImage,
  type LoggedMetrics,
  type LoggedModel,
  type LoggerState,
  type RunEnding,
  type RunStatus,
  type LogStepOptions,
  type Speed,
  type TextRow,
} from './core/logger.ts';
export { rankZeroExperiment } from './core/rank-zero-experiment.ts';
export type { LogFolderOptions } from './files/file-logger.ts';
export { LoggerGroup } from './logger-group.ts';
export type { MlflowLoggerOptions } from './mlflow/mlflow-logger.ts';
export type { ReportLoggerOptions } from './report/report-logger.ts';
export { CsvLogger, MlflowLogger, ReportLogger, TensorBoardLogger, writeReport } from '#platform/node-loggers';
