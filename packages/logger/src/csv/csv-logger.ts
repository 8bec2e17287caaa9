import type { MetricRow } from '../core/buffered-logger.ts';
import { toConfusionMatrixRecord } from '../core/confusion-matrix.ts';
import { flattenHyperparams } from '../core/flatten-hyperparams.ts';
import type { BestResult, ConfusionMatrixLogOptions, LogStepOptions } from '../core/logger.ts';
import type { RunEnding, RunStatus, Speed, TextRow } from '../core/logger.ts';
import { checkBest, checkEnding, checkSpeed } from '../core/run-progress.ts';
import { toTextTableRecord } from '../core/text-table.ts';
import { FileLogger } from '../files/file-logger.ts';
import { CsvFiles } from './csv-files.ts';

/** Writes `dir/name/version_N/metrics.csv`, with hyperparameters, tables and the status beside it as JSON. */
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

  override logTable(name: string, rows: readonly TextRow[], options?: LogStepOptions): void {
    const record = toTextTableRecord(name, rows, this.stepOf(options));
    if (this.isRankZero) this.files.addTable(record);
  }

  override logSpeed(speed: Speed): void {
    const checked = checkSpeed(speed);
    if (this.isRankZero) this.files.progress.setSpeed(checked);
  }

  override logBest(best: BestResult): void {
    const checked = checkBest(best);
    if (this.isRankZero) this.files.progress.setBest(checked);
  }

  override finalize(status: RunStatus, ending?: RunEnding): void {
    this.flushRows();
    const checked = checkEnding(ending);
    if (this.isOpen) this.files.progress.end(status, checked);
    super.finalize(status);
  }

  protected override openFiles(dir: string): CsvFiles {
    return new CsvFiles(dir);
  }

  protected override writeRows(rows: MetricRow[]): void {
    const { table, progress } = this.files;
    table.append(rows);
    // Taken out of the buffer: if the progress cannot be written, they must not be appended again.
    progress.addRows(rows.splice(0));
  }

  protected override lastStoredStep(): number {
    return this.files.table.lastStep();
  }
}
