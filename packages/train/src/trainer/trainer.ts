import type { NdArray } from '@x/collections';
import type { Batches } from '@x/datamodule';
import { connect } from '@x/distributed';
import { Events, type Engine } from '@x/events';
import type { Checkpoint } from '@x/handlers';
import { LoggerGroup, type Logger } from '@x/logger';
import { broadcastWeights } from '@x/tfjs-backend';
import type { InputBatch, SupervisedBatch, TrainOutput } from '@x/tfjs-backend';
import { checkFitOptions, checkTrainerOptions } from './check-options.ts';
import { loadersOf, moduleOf, setUp, type EvaluationData, type FitData } from './data.ts';
import { dryRun } from './dry-run.ts';
import { Evaluation, type EvaluationResults } from './evaluation.ts';
import { Fitting } from './fitting.ts';
import { logWeights } from './log-weights.ts';
import { logResults } from './logging.ts';
import { Prediction } from './prediction.ts';
import { needsValidation, TrainerEvents } from './trainer-events.ts';
import type {
  AnyTrainerOptions,
  FitOptions,
  TrainerOptions,
  EvaluationOutput,
  MetricsByName,
} from './trainer-options.ts';
import type { StepResult } from './training-step.ts';

/** How a call of `fit` ended. */
export interface FitResult<Metrics extends MetricsByName = MetricsByName> {
  /** `aborted` if the run was stopped from outside, and has more to do. */
  status: 'success' | 'aborted';
  /** What ended the run before `maxEpochs`, unless your own call of `terminate()` did. */
  stopReason: 'early-stopping' | 'signal' | 'time-limit' | 'abort-signal' | 'interrupt' | undefined;
  /** The epoch that the run has reached. */
  epoch: number;
  /** The iteration that the run has reached. */
  iteration: number;
  /** The last validation's results, and the last epoch's mean loss. */
  metrics: Partial<EvaluationResults<'val', Metrics> & { 'train/epoch_loss': number }>;
}

/** Trains, validates, tests and predicts, on any number of ranks. It only wires public parts together. */
export class Trainer<
  Batch = SupervisedBatch,
  Output extends StepResult = TrainOutput,
  Metrics extends MetricsByName = Record<never, never>,
> {
  /** The engine that trains. */
  readonly engine: Engine<Batch, Output>;
  /** The engine that validates and tests. It runs once for each loader. */
  readonly evaluator: Engine<Batch, EvaluationOutput>;
  /** The engine that predicts. */
  readonly predictor: Engine<unknown, NdArray>;
  /** Adds a handler to the engine that trains. */
  readonly on: Engine<Batch, Output>['on'];
  /** All loggers as one. */
  readonly logger: Logger;
  /** Knows the last and the best files, if there is a `checkpoint` option. */
  readonly checkpoint: Checkpoint | undefined;
  readonly #options: AnyTrainerOptions;
  readonly #fitting: Fitting;
  readonly #evaluation: Evaluation;
  readonly #prediction: Prediction;
  /** That of the last `fit`. */
  #status: 'running' | 'success' | 'aborted' | 'failed' | undefined;

  constructor(options: TrainerOptions<Batch, Output, Metrics>) {
    this.#options = { ...options } as AnyTrainerOptions;
    checkTrainerOptions(this.#options);
    connect();
    const logger = (this.logger = new LoggerGroup(options.loggers ?? []));
    this.#fitting = new Fitting(this.#options, logger);
    this.#evaluation = new Evaluation(this.#options);
    this.#prediction = new Prediction(this.#options);
    this.engine = this.#fitting.engine as Engine<Batch, Output>;
    this.evaluator = this.#evaluation.engine as Engine<Batch, EvaluationOutput>;
    this.predictor = this.#prediction.engine;
    this.checkpoint = this.#fitting.checkpoint;
    this.on = this.engine.on.bind(this.engine);

    const { epochs = 1, iterations } = options.validateEvery ?? {};
    const due = iterations
      ? Events.ITERATION_COMPLETED({ every: iterations })
      : Events.EPOCH_COMPLETED({ every: epochs });
    this.#fitting.engine.on(due, () => this.#validateWithinFit(), { name: 'validation' });
  }

  /** Whether all training of this run, before a resume too, ran as compiled graphs. False before the first step. */
  get isCompiled(): boolean {
    return this.#fitting.step.isCompiled;
  }

  /** Why training runs eagerly though `compile` is on, if it does. */
  get fallbackReason(): string | undefined {
    return this.#fitting.step.fallbackReason;
  }

  /** Trains up to `maxEpochs`, and finalizes the loggers. With `ema`, a finished run leaves the averages in the model. */
  async fit(data: FitData<Batch>, options: FitOptions<Batch>): Promise<FitResult<Metrics>> {
    checkFitOptions(options);
    if (this.#status === 'running') throw new Error('This Trainer is fitting already. Await that call first.');
    const mustResume = this.#options.checkpoint?.resume && (this.#status ?? 'failed') === 'failed';
    this.#status = 'running';
    try {
      await setUp(data, 'fit', this);
      this.#fitting.use(data, options.val);
      this.#checkMonitors();
      if (mustResume) await this.#fitting.resume();
      const stopReason = await this.#fitting.run(options);
      const { epoch, iteration, metrics } = this.engine.state;
      if (stopReason === 'non-finite')
        throw new Error(`Training diverged to NaN or Infinity at iteration ${iteration}.`);
      const status = stopReason && stopReason !== 'early-stopping' ? 'aborted' : 'success';
      if (status === 'success') this.#options.ema?.copyToModel();
      broadcastWeights(this.#options.model);
      await logWeights(this.logger, this.checkpoint);
      await this.logger.finalize((this.#status = status));
      return { status, stopReason, epoch, iteration, metrics: { ...metrics } as FitResult<Metrics>['metrics'] };
    } catch (error) {
      this.#status = 'failed';
      return this.#fail(error);
    }
  }

  /** Evaluates on the validation data, and logs the results. */
  validate(data: EvaluationData<Batch>): Promise<EvaluationResults<'val', Metrics>> {
    return this.#evaluate('val', data);
  }

  /** Evaluates on the test data, and logs the results. */
  test(data: EvaluationData<Batch>): Promise<EvaluationResults<'test', Metrics>> {
    return this.#evaluate('test', data);
  }

  /** The model's outputs for batches, or for a DataModule's test data, as one array with a row for each sample. */
  async predict(data: EvaluationData<InputBatch>): Promise<NdArray> {
    const loaders = await this.#open('test', data);
    return this.#withEvaluatedWeights(() => this.#prediction.run(loaders, moduleOf(data)));
  }

  /** Runs one batch through each stage that has data, to find mistakes early. It changes, logs and saves nothing. */
  async dryRun(data: FitData<Batch>, { val }: Pick<FitOptions<Batch>, 'val'> = {}): Promise<Record<string, unknown>> {
    if (this.#status === 'running') throw new Error('This Trainer is fitting. Make the dry run before that.');
    await setUp(data, 'fit', this);
    await setUp(data, 'test', this);
    return dryRun(data, val, this.#fitting.step, this.#evaluation, this.#options);
  }

  /** Frees the graphs of the steps that this Trainer made. The model, the optimizer and the averages are yours. */
  dispose(): void {
    for (const part of [this.#fitting.step, this.#evaluation, this.#prediction]) part.dispose();
  }

  async #validateWithinFit(): Promise<void> {
    const { val, module } = this.#fitting.loaders;
    if (val.length === 0 || !this.#evaluation.isPossible) return;
    const results = await this.#withEvaluatedWeights(() => this.#evaluation.run('val', val, module));
    Object.assign(this.engine.state.metrics, results);
    await logResults(this.logger, results, this.engine.state.iteration, this.#options);
    await this.engine.fire(TrainerEvents.VALIDATION_COMPLETED, results);
  }

  async #evaluate<Results>(stage: 'val' | 'test', data: EvaluationData<Batch>): Promise<Results> {
    try {
      const loaders = await this.#open(stage, data);
      const results = await this.#withEvaluatedWeights(() => this.#evaluation.run(stage, loaders, moduleOf(data)));
      await logResults(this.logger, results, this.engine.state.iteration, this.#options);
      if (this.#status !== 'running') await this.logger.finalize(this.#status ?? 'success');
      return results as Results;
    } catch (error) {
      return this.#fail(error);
    }
  }

  async #open(stage: 'val' | 'test', data: EvaluationData<unknown>): Promise<readonly Batches[]> {
    await setUp(data, stage === 'val' ? 'fit' : 'test', this);
    const loaders = loadersOf(data, stage);
    if (loaders.length > 0) return loaders;
    throw new Error(`There is no ${stage} data. Pass batches, or a DataModule that overrides ${stage}Dataloader().`);
  }

  /** Each rank has batch-norm statistics of its own, and rank zero's are the model's. */
  #withEvaluatedWeights<Result>(body: () => Promise<Result>): Promise<Result> {
    const { model, ema } = this.#options;
    const run = (): Promise<Result> => (broadcastWeights(model), body());
    return ema && (this.#status === 'running' || this.#status === 'aborted') ? ema.withAverages(run) : run();
  }

  #checkMonitors(): void {
    const { checkpoint, earlyStopping, plateau } = this.#options;
    const monitor = [checkpoint?.monitor, earlyStopping?.monitor, plateau?.monitor].find(needsValidation);
    if (!monitor || (this.#fitting.loaders.val.length > 0 && this.#evaluation.isPossible)) return;
    const cure = this.#evaluation.isPossible ? 'Give fit validation data' : 'Give the Trainer an evalStep';
    throw new Error(`"${monitor}" is monitored, but nothing is validated. ${cure}, or monitor "train/epoch_loss".`);
  }

  /** The run's own error matters more than one from its loggers. */
  async #fail(error: unknown): Promise<never> {
    try {
      await this.logger.finalize('failed');
    } catch (loggerError) {
      this.engine.logger.warn(`The loggers could not be finalized: ${loggerError}`);
    }
    throw error;
  }
}
