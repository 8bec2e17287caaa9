import type { NdArray } from '@x/collections';
import { connect } from '@x/distributed';
import type { Engine } from '@x/events';
import type { Checkpoint } from '@x/handlers';
import { LoggerGroup, type Logger } from '@x/logger';
import type { InputBatch, Loss, Losses, SupervisedBatch, TrainOutput } from '@x/tfjs-backend';
import { checkClasses } from './common/check-classes.ts';
import {
  checkDryRunOptions,
  checkEvaluateOptions,
  checkFitOptions,
  checkTrainerOptions,
} from './common/check-options.ts';
import { moduleOf, openStage, setUp, type EvaluationData, type FitData } from './common/data.ts';
import { failLoggers, logResults } from './common/log-results.ts';
import type { EvaluationResults, FitResult, LossNames, PredictionsOf } from './common/results.ts';
import type { AnyTrainerOptions, EvaluateOptions, EvaluationOutput, FitOptions } from './common/trainer-options.ts';
import type { FitByStepsOptions, MetricsByName, TrainerOptions } from './common/trainer-options.ts';
import { withEvaluatedWeights } from './evaluating/evaluated-weights.ts';
import { Evaluation } from './evaluating/evaluation.ts';
import { Prediction } from './evaluating/prediction.ts';
import { dryRun } from './fitting/dry-run.ts';
import { Fitting } from './fitting/fitting.ts';
import type { StepResult } from './fitting/training-step.ts';

/** Trains, validates, tests and predicts, on any number of ranks. It only wires public parts together. */
export class Trainer<
  Batch = SupervisedBatch,
  Output extends StepResult = TrainOutput,
  Metrics extends MetricsByName = Record<never, never>,
  ByOutput extends Losses = Loss,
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

  constructor(options: TrainerOptions<Batch, Output, Metrics, ByOutput>) {
    this.#options = { ...options } as AnyTrainerOptions;
    checkTrainerOptions(this.#options);
    connect();
    this.logger = new LoggerGroup(options.loggers ?? []);
    this.#evaluation = new Evaluation(this.#options);
    this.#fitting = new Fitting(this.#options, this.logger, this.#evaluation);
    this.#prediction = new Prediction(this.#options);
    this.engine = this.#fitting.engine as Engine<Batch, Output>;
    this.evaluator = this.#evaluation.engine as Engine<Batch, EvaluationOutput>;
    this.predictor = this.#prediction.engine;
    this.checkpoint = this.#fitting.checkpoint;
    this.on = this.engine.on.bind(this.engine);
  }

  /** Whether all training of this run, before a resume too, ran as compiled graphs. False before the first step. */
  get isCompiled(): boolean {
    return this.#fitting.step.isCompiled;
  }

  /** Why training runs eagerly though `compile` is on, if it does. */
  get fallbackReason(): string | undefined {
    return this.#fitting.step.fallbackReason;
  }

  /** Trains up to `maxEpochs` or `maxSteps`, and finalizes the loggers. With `ema`, it leaves the averages in the model. */
  async fit(
    data: FitData<Batch>,
    options: FitOptions<Batch> | FitByStepsOptions<Batch>,
  ): Promise<FitResult<Metrics, LossNames<ByOutput>>> {
    checkFitOptions(options);
    return this.#fitting.fit(data, options, () => setUp(data, 'fit', this)) as Promise<never>;
  }

  /** Evaluates on the validation data, and logs the results. */
  validate(
    data: EvaluationData<Batch>,
    options?: EvaluateOptions,
  ): Promise<EvaluationResults<'val', Metrics, LossNames<ByOutput>>> {
    return this.#evaluate('val', data, options);
  }

  /** Evaluates on the test data, and logs the results. */
  test(
    data: EvaluationData<Batch>,
    options?: EvaluateOptions,
  ): Promise<EvaluationResults<'test', Metrics, LossNames<ByOutput>>> {
    return this.#evaluate('test', data, options);
  }

  /** The model's outputs for batches, or for a DataModule's test data: for each output, one array with a row a sample. */
  async predict<Outputs = PredictionsOf<ByOutput>>(
    data: EvaluationData<InputBatch>,
    options: EvaluateOptions = {},
  ): Promise<Outputs> {
    checkEvaluateOptions('predict', options);
    const loaders = await openStage(data, 'test', this);
    return this.#withWeights(options, () => this.#prediction.run(loaders, moduleOf(data))) as Promise<Outputs>;
  }

  /** Runs one batch through each stage that has data, to find mistakes early. It changes, logs and saves nothing. */
  async dryRun(data: FitData<Batch>, options: Pick<FitOptions<Batch>, 'val'> = {}): Promise<Record<string, unknown>> {
    checkDryRunOptions(options);
    if (this.#fitting.status === 'running') throw new Error('This Trainer is fitting. Make the dry run before that.');
    await setUp(data, 'fit', this);
    await setUp(data, 'test', this);
    return dryRun(data, options.val, this.#fitting.step, this.#evaluation, this.#options);
  }

  /** Frees the graphs of the steps that this Trainer made. The model, the optimizer and the averages are yours. */
  dispose(): void {
    for (const part of [this.#fitting.step, this.#evaluation, this.#prediction]) part.dispose();
  }

  async #evaluate<Results>(stage: 'val' | 'test', data: EvaluationData<Batch>, options = {}): Promise<Results> {
    checkEvaluateOptions(stage === 'val' ? 'validate' : 'test', options);
    try {
      const loaders = await openStage(data, stage, this);
      checkClasses(this.#fitting.trainLoader, stage, loaders);
      const results = await this.#withWeights(options, () => this.#evaluation.run(stage, loaders, moduleOf(data)));
      await logResults(this.logger, results, this.engine.state.iteration, this.#options);
      if (this.#fitting.status !== 'running') await this.logger.finalize(this.#fitting.status ?? 'success');
      return results as Results;
    } catch (error) {
      return failLoggers(this.logger, this.engine, error);
    }
  }

  async #withWeights<Result>({ checkpoint }: EvaluateOptions, body: () => Promise<Result>): Promise<Result> {
    if (checkpoint !== undefined) await this.checkpoint?.flush();
    return withEvaluatedWeights(this.#options, { checkpoint, isUnfinished: this.#fitting.isUnfinished }, body);
  }
}
