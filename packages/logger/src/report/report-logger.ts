import { basename, dirname, resolve } from 'node:path';
import { BufferedLogger, type MetricRow } from '../core/buffered-logger.ts';
import { toMilliseconds } from '../core/checks.ts';
import { toConfusionMatrixRecord } from '../core/confusion-matrix.ts';
import { flattenHyperparams } from '../core/flatten-hyperparams.ts';
import type { ConfusionMatrixLogOptions, LoggerState, RunStatus } from '../core/logger.ts';
import { RunDetails, type RunDetailsState } from '../core/run-details.ts';
import { Throttle } from '../core/throttle.ts';
import { replaceFile } from '../files/safe-writes.ts';
import { checkPageFile } from './check-page-file.ts';
import { Curve, type CurveState } from './curve.ts';
import { renderReport } from './render-report.ts';

export interface ReportLoggerOptions {
  /** The page to write, such as 'runs/report.html'. */
  file: string;
  /** The page's heading. Defaults to the name of the file's folder. */
  title?: string;
  /** The shortest time between two refreshes while the run goes on. Defaults to 5. */
  refreshSeconds?: number;
}

/** Keeps one self-contained HTML page of the run up to date. */
export class ReportLogger extends BufferedLogger {
  readonly name: string;
  readonly version = undefined;
  readonly #file: string;
  readonly #refreshMs: number;
  readonly #refresh: Throttle;
  #curves = new Map<string, Curve>();
  #details = new RunDetails();
  #endStatus: RunStatus | undefined;
  #isStale = false;
  #isBlank = true;

  constructor(options: ReportLoggerOptions) {
    super();
    this.#file = resolve(checkPageFile(options?.file));
    this.name = options.title ?? basename(dirname(this.#file));
    this.#refreshMs = toMilliseconds('refreshSeconds', options.refreshSeconds ?? 5);
    this.#refresh = new Throttle(this.#refreshMs, () => this.#writePage());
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

  override save(): void {
    this.flushRows();
    this.#refresh.run();
  }

  override finalize(status: RunStatus): void {
    this.flushRows();
    this.#endStatus = status;
    this.#isStale = !this.#isBlank;
    this.#refresh.run();
  }

  /** Holds the curves themselves, at most 40 kB each, so a resumed page needs no other file. */
  override stateDict(): LoggerState {
    const state = super.stateDict();
    const curves = [...this.#curves].map(([name, curve]) => [name, curve.stateDict()]);
    return { ...state, curves, details: this.#details.stateDict() };
  }

  override loadStateDict(state: LoggerState): void {
    super.loadStateDict(state);
    const curves = state.curves as [string, CurveState][];
    this.#curves = new Map(curves.map(([name, curve]) => [name, Curve.fromStateDict(curve)]));
    this.#details = new RunDetails(state.details as RunDetailsState);
    this.#changed();
    this.#refresh.run();
  }

  protected override writeRows(rows: MetricRow[]): void {
    // Taken out of the buffer: if the page cannot be written, they must not come again and count twice.
    for (const { step, names, values } of rows.splice(0)) {
      names.forEach((name, i) => {
        if (!this.#curves.has(name)) this.#curves.set(name, new Curve());
        this.#curves.get(name)!.add(step, values[i]!);
      });
    }
    this.#changed();
  }

  #changed(): void {
    if (!this.isRankZero) return;
    this.#isStale = true;
    this.#isBlank = false;
    this.#endStatus = undefined;
    this.#refresh.request();
  }

  #writePage(): void {
    if (!this.#isStale) return;
    const run = { name: this.name, curves: this.#curves, details: this.#details };
    const progress = this.#endStatus ? { status: this.#endStatus } : { status: 'running', reloadMs: this.#refreshMs };
    replaceFile(this.#file, renderReport([run], { title: this.name, ...progress }));
    this.#isStale = false;
  }
}
