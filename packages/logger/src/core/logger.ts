/** Numbers by name, such as `{ 'train/loss': 0.3 }`. */
export type LoggedMetrics = Readonly<Record<string, number>>;

/** How a run ended; `pruned` is for a trial that a search cut short. Any other word counts as a failure. */
export type RunStatus = 'success' | 'failed' | 'aborted' | 'pruned' | (string & {});

/** Why and where a run ended. */
export interface RunEnding {
  /** A sentence, or an error's message. */
  reason?: string;
  /** Defaults to the highest step of the metrics. */
  step?: number;
  /** A sentence that says which weights were tested and saved. */
  weights?: string;
}

/** One row of a table, by the names of its columns, such as `{ prompt, answer }`. */
export type TextRow = Readonly<Record<string, string | number>>;

/** What the training steps get through in a second. */
export interface Speed {
  samples: number;
  tokens?: number;
}

/** The best result of a run so far. */
export interface BestResult {
  /** The metric that is judged, such as `val/loss`. */
  metric: string;
  value: number;
  step: number;
  epoch?: number;
  /** The path of the checkpoint that holds this state. */
  checkpoint?: string;
}

/** A logger's position, as `stateDict()` gives it. */
export type LoggerState = Record<string, unknown>;

/** Row-major pixels of shape [height, width] or [height, width, 1 | 3 | 4]: bytes, or floats from 0 to 1. */
export interface LoggedImage {
  data: ArrayLike<number>;
  shape: readonly number[];
}

/** A model that describes itself in Keras's JSON layout, as a `tf.LayersModel` does. */
export interface LoggedModel {
  toJSON(): unknown;
}

export interface LogStepOptions {
  /** Defaults to the step of the latest metrics. */
  step?: number;
}

export interface ConfusionMatrixLogOptions extends LogStepOptions {
  /** One name for each class. Defaults to 0, 1, 2, ... */
  labels?: readonly string[];
}

/** The interface of every experiment logger. Any method may be awaited, except those that handle state. */
export abstract class Logger {
  /** The experiment's name. */
  abstract readonly name: string | undefined;
  /** What tells this run from the experiment's others. */
  abstract readonly version: number | string | undefined;

  constructor() {
    if (new.target === Logger) throw new TypeError('Logger is abstract: extend it, or use one such as CsvLogger.');
  }

  /** The folder of all the experiment's versions, if the logger writes to disk. */
  get rootDir(): string | undefined {
    return undefined;
  }

  /** The folder of this version, if the logger writes to disk. */
  get logDir(): string | undefined {
    return undefined;
  }

  /** Joins the keys of nested hyperparameters. */
  get groupSeparator(): string {
    return '/';
  }

  /** Names this logger's state inside a LoggerGroup's. */
  get kind(): string {
    return this.constructor.name;
  }

  /** Records numbers at a step, by default the one after the previous call's. */
  abstract logMetrics(metrics: LoggedMetrics, step?: number): void | Promise<void>;

  /** Records hyperparameters, adding to those of earlier calls. */
  abstract logHyperparams(params: object): void | Promise<void>;

  /** Records a model's layers and their connections. */
  logGraph(_model: LoggedModel, _exampleInput?: unknown): void | Promise<void> {}

  /** Records how values are distributed. */
  logHistogram(_name: string, _values: ArrayLike<number>, _options?: LogStepOptions): void | Promise<void> {}

  /** Records a picture. */
  logImage(_name: string, _image: LoggedImage, _options?: LogStepOptions): void | Promise<void> {}

  /** Keeps a copy of a file with the run, under a name such as `plots/roc.png`. */
  logArtifact(_name: string, _file: string): void | Promise<void> {}

  /** Records a piece of text. */
  logText(_name: string, _text: string, _options?: LogStepOptions): void | Promise<void> {}

  /** Records a table of plain texts, such as a model's answers to a few prompts. */
  logTable(_name: string, _rows: readonly TextRow[], _options?: LogStepOptions): void | Promise<void> {}

  /** Records how fast the run trains. It is kept apart from the metrics, which are the same in every repeat of a run. */
  logSpeed(_speed: Speed, _options?: LogStepOptions): void | Promise<void> {}

  /** Records counts with a row for each true class and a column for each predicted one. */
  logConfusionMatrix(
    _name: string,
    _matrix: readonly (readonly number[])[],
    _options?: ConfusionMatrixLogOptions,
  ): void | Promise<void> {}

  /** Records the run's best result, in place of an earlier one. */
  logBest(_best: BestResult): void | Promise<void> {}

  /** Writes out what is buffered. */
  save(): void | Promise<void> {}

  /** Ends a stage of the run. More logging, and another `finalize`, may follow. */
  finalize(_status: RunStatus, _ending?: RunEnding): void | Promise<void> {
    return this.save();
  }

  /** Flushes, and gives the run's identity and position. */
  stateDict(): LoggerState {
    return {};
  }

  /** Throws if `loadStateDict` would refuse the state, and changes nothing. */
  checkStateDict(_state: LoggerState): void {}

  /** Reopens the state's run and drops what was logged after it. */
  loadStateDict(_state: LoggerState): void {}
}
