import { basename, dirname, resolve } from 'node:path';
import { checkOptionNames } from '@x/options';
import { BufferedLogger, type MetricRow } from '../core/buffered-logger.ts';
import { toMilliseconds } from '../core/checks.ts';
import { toConfusionMatrixRecord } from '../core/confusion-matrix.ts';
import { flattenHyperparams } from '../core/flatten-hyperparams.ts';
import type { BestResult, ConfusionMatrixLogOptions, LoggerState, LogStepOptions } from '../core/logger.ts';
import type { RunEnding, RunStatus, Speed, TextRow } from '../core/logger.ts';
import { RunDetails, type RunDetailsState } from '../core/run-details.ts';
import { checkBest, checkEnding, checkSpeed, RunProgress } from '../core/run-progress.ts';
import type { ProgressRecord, ProgressState } from '../core/run-progress.ts';
import { toTextTableRecord } from '../core/text-table.ts';
import { checkPageFile } from './check-page-file.ts';
import { Curve, type CurveState } from './curve.ts';
import { writePage } from './write-page.ts';

/** A large page is written less often, so that it takes about a hundredth of the run's time at most. */
const BYTES_A_MILLISECOND = 500;

export interface ReportLoggerOptions {
  /** The page to write, such as 'runs/report.html'. */
  file: string;
  /** The page's heading. Defaults to the name of the file's folder. */
  title?: string;
  /** The time between two refreshes while the run goes on. Defaults to 5. */
  refreshSeconds?: number;
}

/** Keeps one self-contained HTML page of the run up to date. */
export class ReportLogger extends BufferedLogger {
  readonly name: string;
  readonly version = undefined;
  readonly #file: string;
  readonly #refreshMs: number;
  readonly #progress: RunProgress;
  #curves = new Map<string, Curve>();
  #details = new RunDetails();

  constructor(options: ReportLoggerOptions) {
    super();
    this.#file = resolve(checkPageFile(options?.file));
    if (new.target === ReportLogger) checkOptionNames('ReportLogger', options, ['file', 'title', 'refreshSeconds']);
    this.name = options.title ?? basename(dirname(this.#file));
    this.#refreshMs = toMilliseconds('refreshSeconds', options.refreshSeconds ?? 5);
    this.#progress = new RunProgress({
      file: this.#file,
      periodMs: this.#refreshMs,
      write: (record) => this.#writePage(record),
    });
  }

  /** The page's absolute path. */
  get file(): string {
    return this.#file;
  }

  override get kind(): string {
    return 'report';
  }

  override logHyperparams(params: object): void {
    this.#details.addHyperparams(flattenHyperparams(params, this.groupSeparator));
    this.#changed();
  }

  override logConfusionMatrix(
    name: string,
    matrix: readonly (readonly number[])[],
    options?: ConfusionMatrixLogOptions,
  ): void {
    this.#details.matrices.set(name, toConfusionMatrixRecord(name, matrix, this.stepOf(options), options?.labels));
    this.#changed();
  }

  override logTable(name: string, rows: readonly TextRow[], options?: LogStepOptions): void {
    this.#details.addTable(toTextTableRecord(name, rows, this.stepOf(options)));
    this.#changed();
  }

  override logSpeed(speed: Speed): void {
    const checked = checkSpeed(speed);
    if (this.isRankZero) this.#progress.setSpeed(checked);
  }

  override logBest(best: BestResult): void {
    const checked = checkBest(best);
    if (this.isRankZero) this.#progress.setBest(checked);
  }

  override save(): void {
    this.flushRows();
    this.#progress.flush();
  }

  override finalize(status: RunStatus, ending?: RunEnding): void {
    this.flushRows();
    const checked = checkEnding(ending);
    if (this.isRankZero) this.#progress.end(status, checked);
  }

  /** Holds the curves themselves, so a resumed page needs no other file. */
  override stateDict(): LoggerState {
    const state = super.stateDict();
    const curves = [...this.#curves].map(([name, curve]) => [name, curve.stateDict()]);
    return { ...state, curves, details: this.#details.stateDict(), progress: this.#progress.stateDict() };
  }

  override loadStateDict(state: LoggerState): void {
    super.loadStateDict(state);
    const curves = state.curves as [string, CurveState][];
    this.#curves = new Map(curves.map(([name, curve]) => [name, Curve.fromStateDict(curve)]));
    this.#details = new RunDetails(state.details as RunDetailsState);
    this.#progress.loadStateDict(state.progress as ProgressState | undefined);
    this.#changed();
    this.#progress.flush();
  }

  protected override writeRows(rows: MetricRow[]): void {
    // Taken out of the buffer: if the page cannot be written, they must not come again and count twice.
    const taken = rows.splice(0);
    for (const { step, names, values } of taken) {
      names.forEach((name, i) => {
        if (!this.#curves.has(name)) this.#curves.set(name, new Curve());
        this.#curves.get(name)!.add(step, values[i]!);
      });
    }
    this.#progress.addRows(taken);
  }

  #changed(): void {
    if (this.isRankZero) this.#progress.touch();
  }

  #writePage(progress: ProgressRecord): number {
    const run = {
      name: this.name,
      serial: 0,
      dir: dirname(this.#file),
      curves: this.#curves,
      details: this.#details,
      progress,
    };
    return writePage(this.#file, [run], { title: this.name, refreshMs: this.#refreshMs }) / BYTES_A_MILLISECOND;
  }
}
