import { getRank } from '@x/distributed';
import { checkName, checkStep } from './checks.ts';
import { Logger, type LoggedMetrics, type LoggerState, type LogStepOptions } from './logger.ts';
import { Throttle } from './throttle.ts';

const FLUSH_PERIOD_MS = 1000;
const MAX_BUFFERED_ROWS = 4096;
const MAX_METRIC_NAMES = 10_000;

/** One `logMetrics` call. */
export interface MetricRow {
  step: number;
  /** Milliseconds since 1970. */
  time: number;
  names: string[];
  values: number[];
}

/** What the built-in loggers share: `logMetrics` only checks and copies, and rows are encoded in batches. */
export abstract class BufferedLogger extends Logger {
  #rows: MetricRow[] = [];
  #latestStep = -1;
  #isRankZero: boolean | undefined;
  readonly #knownNames = new Set<string>();
  readonly #flush = new Throttle(FLUSH_PERIOD_MS, () => {
    if (this.#rows.length === 0) return;
    // If this throws, the rows stay for the next attempt.
    this.writeRows(this.#rows);
    this.#rows = [];
  });

  protected abstract writeRows(rows: MetricRow[]): void;

  /** Cached, because reading the environment costs more than logging a row. */
  protected get isRankZero(): boolean {
    return (this.#isRankZero ??= getRank() === 0);
  }

  /** The step that a reopened log ends at, so that steps left out go on from there. */
  protected lastStoredStep(): number {
    return -1;
  }

  protected stepOf({ step }: LogStepOptions = {}): number {
    return checkStep(step ?? Math.max(this.#latestStep, 0));
  }

  protected flushRows(): void {
    this.#flush.run();
  }

  override logMetrics(metrics: LoggedMetrics, step?: number): void {
    if (typeof metrics !== 'object' || metrics === null || Symbol.iterator in metrics || metrics instanceof Promise) {
      throw new TypeError('logMetrics takes a plain object of numbers, such as { loss: 0.3 }.');
    }
    const names = Object.keys(metrics);
    const values = Object.values(metrics);
    for (let i = 0; i < names.length; i++) {
      if (!this.#knownNames.has(names[i]!)) this.#learnName(names[i]!);
      if (typeof values[i] !== 'number') {
        throw new TypeError(`Metric "${names[i]}" must be a number, not ${typeof values[i]}. Convert it first.`);
      }
    }
    if (step !== undefined) checkStep(step);
    if (names.length === 0 || !this.isRankZero) return;

    this.#latestStep = step ?? (this.#latestStep < 0 ? this.lastStoredStep() : this.#latestStep) + 1;
    const time = Date.now();
    if (this.#rows.push({ step: this.#latestStep, time, names, values }) >= MAX_BUFFERED_ROWS) this.#flush.run();
    else this.#flush.request(time);
  }

  override save(): void {
    this.flushRows();
  }

  override stateDict(): LoggerState {
    this.flushRows();
    return { kind: this.kind, latestStep: this.#latestStep };
  }

  override checkStateDict(state: LoggerState): void {
    if (state?.kind !== this.kind || typeof state.latestStep !== 'number') {
      throw new TypeError(`This is not the state of a ${this.kind} logger. Pass what its stateDict() returned.`);
    }
  }

  override loadStateDict(state: LoggerState): void {
    this.checkStateDict(state);
    this.#rows = [];
    this.#latestStep = state.latestStep as number;
  }

  #learnName(name: string): void {
    checkName(name);
    if (name === 'step') throw new TypeError('A metric cannot be named "step". Pass it as logMetrics(metrics, step).');
    if (this.#knownNames.size >= MAX_METRIC_NAMES) {
      throw new RangeError(`A run can have at most ${MAX_METRIC_NAMES} metric names. Is the step part of "${name}"?`);
    }
    this.#knownNames.add(name);
  }
}
