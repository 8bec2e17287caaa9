import type { MetricRow } from '../core/buffered-logger.ts';
import { toConfusionMatrixRecord } from '../core/confusion-matrix.ts';
import { flattenHyperparams } from '../core/flatten-hyperparams.ts';
import type { ConfusionMatrixLogOptions } from '../core/logger.ts';
import { FileLogger } from '../files/file-logger.ts';
import { CsvFiles } from './csv-files.ts';

/** Writes `saveDir/name/version_N/metrics.csv`, with hyperparameters and confusion matrices beside it as JSON. */
export class CsvLogger extends FileLogger<CsvFiles> {
  override get kind(): string {
    return 'csv';
  }

  override logHyperparams(params: object): void {
    const flat = flattenHyperparams(params, this.groupSeparator);
    if (this.isRankZero) this.files.addHyperparams(flat);
  }

  override logConfusionMatrix(
    name: string,
    matrix: readonly (readonly number[])[],
    options?: ConfusionMatrixLogOptions,
  ): void {
    const record = toConfusionMatrixRecord(name, matrix, this.stepOf(options), options?.labels);
    if (this.isRankZero) this.files.addMatrix(record);
  }

  protected override openFiles(dir: string): CsvFiles {
    return new CsvFiles(dir);
  }

  protected override writeRows(rows: readonly MetricRow[]): void {
    this.files.table.append(rows);
  }

  protected override lastStoredStep(): number {
    return this.files.table.lastStep();
  }
}
