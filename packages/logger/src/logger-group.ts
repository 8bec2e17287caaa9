import { pageOf, ReportLogger, shareFolders } from '#platform/node-loggers';
import {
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

/** Several loggers as one. Members of different kinds with the same dir and name share one version folder. */
export class LoggerGroup extends Logger {
  readonly loggers: readonly Logger[];
  /** State goes by kind, so that a resumed run may add, drop or reorder loggers. */
  readonly #byStateKey = new Map<string, Logger>();

  constructor(loggers: Iterable<Logger>) {
    super();
    const members = [...loggers].flatMap((logger) => (logger instanceof LoggerGroup ? logger.loggers : [logger]));
    this.loggers = [...new Set(members)];
    for (const logger of this.loggers) {
      if (typeof logger?.logMetrics !== 'function' || typeof logger.kind !== 'string') {
        throw new TypeError('A LoggerGroup takes instances of Logger, such as [new CsvLogger({ dir })].');
      }
      let key = logger.kind;
      for (let n = 2; this.#byStateKey.has(key); n++) key = `${logger.kind}-${n}`;
      this.#byStateKey.set(key, logger);
    }
    shareFolders(this.loggers);
  }

  override get kind(): string {
    return 'group';
  }

  get name(): string | undefined {
    return this.#main?.name;
  }

  get version(): number | string | undefined {
    return this.#main?.version;
  }

  override get rootDir(): string | undefined {
    return this.#main?.rootDir;
  }

  override get logDir(): string | undefined {
    return this.#main?.logDir;
  }

  override logMetrics(metrics: LoggedMetrics, step?: number): void | Promise<void> {
    return this.#each((logger) => logger.logMetrics(metrics, step));
  }

  override logHyperparams(params: object): void | Promise<void> {
    return this.#each((logger) => logger.logHyperparams(params));
  }

  override logGraph(model: LoggedModel, exampleInput?: unknown): void | Promise<void> {
    return this.#each((logger) => logger.logGraph(model, exampleInput));
  }

  override logHistogram(name: string, values: ArrayLike<number>, options?: LogStepOptions): void | Promise<void> {
    return this.#each((logger) => logger.logHistogram(name, values, options));
  }

  override logImage(name: string, image: LoggedImage, options?: LogStepOptions): void | Promise<void> {
    return this.#each((logger) => logger.logImage(name, image, options));
  }

  override logArtifact(name: string, file: string): void | Promise<void> {
    return this.#each((logger) => logger.logArtifact(name, file));
  }

  override logText(name: string, text: string, options?: LogStepOptions): void | Promise<void> {
    return this.#each((logger) => logger.logText(name, text, options));
  }

  override logTable(name: string, rows: readonly TextRow[], options?: LogStepOptions): void | Promise<void> {
    return this.#each((logger) => logger.logTable(name, rows, options));
  }

  override logSpeed(speed: Speed, options?: LogStepOptions): void | Promise<void> {
    return this.#each((logger) => logger.logSpeed(speed, options));
  }

  override logConfusionMatrix(
    name: string,
    matrix: readonly (readonly number[])[],
    options?: ConfusionMatrixLogOptions,
  ): void | Promise<void> {
    return this.#each((logger) => logger.logConfusionMatrix(name, matrix, options));
  }

  override logBest(best: BestResult): void | Promise<void> {
    return this.#each((logger) => logger.logBest(best));
  }

  override save(): void | Promise<void> {
    return this.#each((logger) => logger.save());
  }

  override finalize(status: RunStatus, ending?: RunEnding): void | Promise<void> {
    const report = this.loggers.find((logger) => logger instanceof ReportLogger);
    const end = (logger: Logger): void | Promise<void> => {
      const ended = logger.finalize(status, ending);
      const page = logger === report ? pageOf(logger) : undefined;
      return page ? this.logArtifact('report.html', page) : ended;
    };
    // The report goes first, so that the others get its finished page.
    return this.#each(end, report && new Set([report, ...this.loggers]));
  }

  override stateDict(): LoggerState {
    const members = Object.fromEntries([...this.#byStateKey].map(([key, logger]) => [key, logger.stateDict()]));
    return { kind: this.kind, members };
  }

  override checkStateDict(state: LoggerState): void {
    for (const [logger, own] of this.#pair(state)) logger.checkStateDict(own);
  }

  override loadStateDict(state: LoggerState): void {
    this.checkStateDict(state);
    for (const [logger, own] of this.#pair(state)) logger.loadStateDict(own);
  }

  /** The member that speaks for the group: the first that has a folder. */
  get #main(): Logger | undefined {
    return this.loggers.find((logger) => logger.rootDir !== undefined) ?? this.loggers[0];
  }

  #pair(state: LoggerState): [Logger, LoggerState][] {
    if (state?.kind !== this.kind || !state.members) {
      throw new TypeError('This is not the state of a LoggerGroup. Pass what its stateDict() returned.');
    }
    const members = state.members as Record<string, LoggerState>;
    return [...this.#byStateKey].flatMap(([key, logger]) => (members[key] ? [[logger, members[key]]] : []));
  }

  /** Reaches every member even if one fails, and makes a promise only if a member did. */
  #each(
    call: (logger: Logger) => void | Promise<void>,
    members: Iterable<Logger> = this.loggers,
  ): void | Promise<void> {
    let pending: Promise<void>[] | undefined;
    let errors: unknown[] | undefined;
    for (const logger of members) {
      try {
        const result = call(logger);
        if (typeof result?.then === 'function') (pending ??= []).push(result);
      } catch (error) {
        (errors ??= []).push(error);
      }
    }
    if (pending) return settle(pending, errors);
    if (errors) throw errors[0];
  }
}

async function settle(pending: Promise<void>[], errors: unknown[] = []): Promise<void> {
  for (const result of await Promise.allSettled(pending)) {
    if (result.status === 'rejected') errors.push(result.reason);
  }
  if (errors.length > 0) throw errors[0];
}
