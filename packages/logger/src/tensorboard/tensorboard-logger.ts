import type { MetricRow } from '../core/buffered-logger.ts';
import { checkName } from '../core/checks.ts';
import { toConfusionMatrixRecord } from '../core/confusion-matrix.ts';
import { flattenHyperparams } from '../core/flatten-hyperparams.ts';
import type { ConfusionMatrixLogOptions, LoggedImage, LoggedModel, RunStatus, LogStepOptions } from '../core/logger.ts';
import type { Speed, TextRow } from '../core/logger.ts';
import { checkSpeed } from '../core/run-progress.ts';
import { toTextTableRecord } from '../core/text-table.ts';
import { FileLogger } from '../files/file-logger.ts';
import { EventEncoder, type Fields } from './event-encoder.ts';
import { EventFiles } from './event-files.ts';
import { kerasGraph } from './keras-graph.ts';
import { confusionMatrixSummaries, histogramSummary, imageSummary, tableSummary, textSummary } from './summaries.ts';

/** Writes TensorBoard's event files to `dir/name/version_N`. */
export class TensorBoardLogger extends FileLogger<EventFiles> {
  override get kind(): string {
    return 'tensorboard';
  }

  override logHyperparams(params: object): void {
    const flat = flattenHyperparams(params, this.groupSeparator);
    if (this.isRankZero) this.files.addHyperparams(flat);
  }

  override logGraph(model: LoggedModel, _exampleInput?: unknown): void {
    const graph = kerasGraph(model);
    if (this.isRankZero) this.files.append(new EventEncoder().graph(graph), -1);
  }

  override logHistogram(name: string, values: ArrayLike<number>, options?: LogStepOptions): void {
    this.#logSummary(name, options, () => histogramSummary(name, values));
  }

  override logImage(name: string, image: LoggedImage, options?: LogStepOptions): void {
    this.#logSummary(name, options, () => imageSummary(name, image));
  }

  /** TensorBoard shows the text as Markdown. */
  override logText(name: string, text: string, options?: LogStepOptions): void {
    this.#logSummary(name, options, () => textSummary(String(text)));
  }

  override logTable(name: string, rows: readonly TextRow[], options?: LogStepOptions): void {
    const table = toTextTableRecord(name, rows, this.stepOf(options));
    this.#logSummary(name, options, () => tableSummary(table.columns, table.rows));
  }

  override logSpeed(speed: Speed, options?: LogStepOptions): void {
    const { samples, tokens } = checkSpeed(speed);
    const rates = { 'speed/samples': samples, ...(tokens !== undefined && { 'speed/tokens': tokens }) };
    this.logMetrics(rates, this.stepOf(options));
  }

  override logConfusionMatrix(
    name: string,
    matrix: readonly (readonly number[])[],
    options?: ConfusionMatrixLogOptions,
  ): void {
    const record = toConfusionMatrixRecord(name, matrix, this.stepOf(options), options?.labels);
    if (!this.isRankZero) return;
    for (const [tag, summary] of confusionMatrixSummaries(record)) this.#logSummary(tag, options, () => summary);
  }

  override finalize(status: RunStatus): void {
    this.save();
    if (this.isOpen) this.files.setStatus(status);
    super.finalize(status);
  }

  protected override openFiles(dir: string): EventFiles {
    return new EventFiles(dir);
  }

  protected override writeRows(rows: readonly MetricRow[]): void {
    const maxStep = rows.reduce((max, { step }) => Math.max(max, step), 0);
    this.files.append(new EventEncoder().scalars(rows), maxStep);
  }

  protected override lastStoredStep(): number {
    return this.files.maxStep;
  }

  #logSummary(name: string, options: LogStepOptions | undefined, summarize: () => Fields | undefined): void {
    checkName(name);
    const step = this.stepOf(options);
    const summary = this.isRankZero && summarize();
    if (summary) this.files.append(new EventEncoder().summary(name, step, summary), step);
  }
}
