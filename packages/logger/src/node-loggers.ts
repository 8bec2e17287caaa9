import { existsSync } from 'node:fs';
import type { Logger } from './core/logger.ts';
import { ReportLogger } from './report/report-logger.ts';

export { CsvLogger } from './csv/csv-logger.ts';
export { shareFolders } from './files/file-logger.ts';
export { MlflowLogger } from './mlflow/mlflow-logger.ts';
export { writeReport } from './report/write-report.ts';
export { TensorBoardLogger } from './tensorboard/tensorboard-logger.ts';
export { ReportLogger };

/** The page that a logger has written, if it is a report's. */
export const pageOf = (logger: Logger): string | undefined =>
  logger instanceof ReportLogger && existsSync(logger.file) ? logger.file : undefined;
