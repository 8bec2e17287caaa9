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
} from './core/logger.ts';
export { rankZeroExperiment } from './core/rank-zero-experiment.ts';
export { CsvLogger } from './csv/csv-logger.ts';
export type { FileLoggerOptions } from './files/file-logger.ts';
export { LoggerGroup } from './logger-group.ts';
export { MlflowLogger, type MlflowLoggerOptions } from './mlflow/mlflow-logger.ts';
export { ReportLogger, type ReportLoggerOptions } from './report/report-logger.ts';
export { writeReport } from './report/write-report.ts';
export { TensorBoardLogger } from './tensorboard/tensorboard-logger.ts';
