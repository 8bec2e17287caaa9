import type { Batches } from '@x/datamodule';
import type { EngineStep } from '@x/events';
import type {
  CheckpointOptions,
  EarlyStoppingOptions,
  ProgressBarOptions,
  ResumeOptions,
  Stateful,
  StopOnSignalOptions,
  TimeLimitOptions,
} from '@x/handlers';
import type { Logger } from '@x/logger';
import type { ReduceLROnPlateauOptions, SchedulableOptimizer, Schedule } from '@x/lr-handler';
import type { Metric, MetricInput } from '@x/metrics';
import type { AnyModel, Ema, Losses, ObjectiveStepOptions, StepOptions, SupervisedStepOptions } from '@x/tfjs-backend';
import type { UpdateOptions, Weights, WeightStateOptions } from '@x/tfjs-backend';

/** Metrics by the names that they are reported under. Those of one of several outputs go under that output's name. */
export type MetricsByName = Readonly<Record<string, Metric<unknown> | Readonly<Record<string, Metric<unknown>>>>>;

/** What metrics are given. */
export interface Compared {
  /** Needed if there are metrics. */
  predictions?: MetricInput;
  /** Needed if there are metrics. */
  targets?: MetricInput;
  /** What each sample or position counts for. */
  sampleWeight?: MetricInput;
}

/** What an evaluation step gives for this rank's part of a batch. */
export interface EvaluationOutput extends Compared {
  /** The mean loss. */
  loss: number;
  /** What the batch counts for in the mean of all losses, as a rule its rows. */
  weight: number;
  /** Whether `loss` is a sum instead, which the ranks' parts of a batch add up to. */
  isSum?: boolean;
  /** Further numbers, whose means are reported by their names. */
  values?: Readonly<Record<string, number>>;
  /** The same for each of several outputs, by name. Their losses, times `lossWeight`, add up to the loss. */
  outputs?: Readonly<
    Record<string, Compared & { loss?: number; weight?: number; lossWeight?: number; isSum?: boolean }>
  >;
}

/** The options that do not depend on what the step is. */
export interface SharedTrainerOptions<Batch, Output, Metrics extends MetricsByName> {
  /** What validation and testing compute besides the loss. `accuracy` becomes `val/accuracy` and `test/accuracy`. */
  metrics?: Metrics;
  /** Metrics over each epoch's training batches. `accuracy` becomes `train/accuracy`. */
  trainMetrics?: MetricsByName;
  /** Labels the rows and columns of logged confusion matrices; with several outputs, by the output's name. */
  classNames?: readonly string[] | Readonly<Record<string, readonly string[]>>;
  /** Evaluates one batch. Default: `createEvalStep({ model, loss })`, or none with a `step` of your own. */
  evalStep?: EngineStep<Batch, EvaluationOutput>;
  /** How often `fit` validates. `epochs` may be a share of one, such as 0.25. Default: `{ epochs: 1 }`. */
  validateEvery?: { epochs: number; iterations?: never } | { iterations: number; epochs?: never };
  /** The most batches to read of each validation or test loader, or below 1 the share of them. Default: all. */
  limitBatches?: { val?: number; test?: number };
  /** Sets the learning rate, such as `cosineAnnealingLR({ tMax: 10 })`; or one for each train step in `state`, by name. */
  schedule?: Schedule | Readonly<Record<string, Schedule>>;
  /** What `schedule` counts: epochs or optimizer steps. Default: steps if its options count steps, and otherwise epochs. */
  scheduleBy?: 'epoch' | 'step';
  /** In place of `schedule`: lowers the rate when the monitored value stops improving. */
  plateau?: ReduceLROnPlateauOptions & { monitor: string };
  /** Where losses, rates and metrics go. */
  loggers?: readonly Logger[];
  /** Log the step's output at every nth iteration. Default: 1. */
  logEvery?: number;
  /** Settings for the loggers to record, besides a DataModule's options. */
  hyperparams?: object;
  /** Saves the whole run. With `resume`, `fit` goes on from the folder's newest checkpoint, if it has one. */
  checkpoint?: Omit<CheckpointOptions, 'state' | 'scoreEvent'> & {
    resume?: boolean | ResumeOptions;
  } & WeightStateOptions;
  /** Further parts for checkpoints to hold, by name, such as the train steps that a `step` of your own calls. */
  state?: Readonly<Record<string, Stateful>>;
  /** Ends `fit` when the monitored value stops improving. With `restoreBest`, the model gets its best weights back. */
  earlyStopping?: Omit<EarlyStoppingOptions, 'restoreBest' | 'scoreEvent'> & { restoreBest?: boolean };
  /** Ends each call of `fit` after this much wall time, with a checkpoint. */
  timeLimit?: TimeLimitOptions;
  /** Whether `fit` throws when the loss, or a weight about to be saved, is NaN or infinite. Default: true. */
  stopOnNonFinite?: boolean;
  /** Whether SIGINT and SIGTERM finish the iteration, save, finalize the loggers and exit. Default: true in Node. */
  stopOnSignal?: boolean | StopOnSignalOptions;
  /** Whether to show progress on standard error. Default: true. */
  progress?: boolean | ProgressBarOptions<Output>;
}

/** Training by a loss of predictions and targets. */
export interface SupervisedTrainerOptions<Loss extends Losses = Losses> extends SupervisedStepOptions {
  loss: Loss;
  objective?: undefined;
  step?: undefined;
}

/** Training by any function of the batch, which needs no targets. */
export interface ObjectiveTrainerOptions<Batch> extends ObjectiveStepOptions<Batch> {
  loss?: undefined;
  lossWeights?: undefined;
  step?: undefined;
}

/** A Trainer that only predicts and computes metrics. */
export interface PredictingTrainerOptions extends Partial<UpdateOptions> {
  model: AnyModel;
  loss?: undefined;
  lossWeights?: undefined;
  objective?: undefined;
  step?: undefined;
}

/** Training by a step of your own. */
export interface CustomStepTrainerOptions<Batch, Output> extends StepOptions {
  /** Trains on one batch, and gives at least its `loss`. Its state is saved, if it has any. */
  step: EngineStep<Batch, Output>;
  /** All weights that the step changes, such as `{ generator, discriminator }`. */
  model: Weights;
  /** Whose rate is scheduled and logged. Default: the step's, if `createTrainStep` made it. */
  optimizer?: SchedulableOptimizer;
  /** The averages that the step keeps, to be evaluated and left in the model. */
  ema?: Ema;
  loss?: undefined;
  lossWeights?: undefined;
  objective?: undefined;
  accumulate?: undefined;
  clipNorm?: undefined;
  clipValue?: undefined;
}

/** What `new Trainer` takes. */
export type TrainerOptions<
  Batch,
  Output,
  Metrics extends MetricsByName,
  Loss extends Losses = Losses,
> = SharedTrainerOptions<Batch, NoInfer<Output>, Metrics> &
  (
    | SupervisedTrainerOptions<Loss>
    | ObjectiveTrainerOptions<Batch>
    | CustomStepTrainerOptions<Batch, Output>
    | PredictingTrainerOptions
  );

/** What `fit` takes besides the data. */
export interface FitOptions<Batch = unknown> {
  /** The epoch to stop after, counted from the start of the run, over all resumes and calls. May be Infinity. */
  maxEpochs: number;
  /** The optimizer step to stop after, counted likewise. With both limits, the first that is reached ends the run. */
  maxSteps?: number;
  /** A check that the model can learn: trains and validates on only this many of the first batches, again and again. */
  overfitBatches?: number;
  /** Iterations in an epoch. Default: one pass over the data. */
  epochLength?: number;
  /** Validation batches: one loader or several. Default: the DataModule's. */
  val?: Batches<Batch> | readonly Batches<Batch>[];
  /** Aborting, on any rank, ends the run after the current iteration, with a checkpoint. See `status`. */
  signal?: AbortSignal;
}

/** With `maxSteps`, `fit` needs no `maxEpochs`. */
export type FitByStepsOptions<Batch = unknown> = Partial<FitOptions<Batch>> & { maxSteps: number };

/** What `validate`, `test` and `predict` take besides the data. */
export interface EvaluateOptions {
  /** Whose weights to use, for this call only: the `'best'` or `'last'` checkpoint's, or a file's or folder's. */
  checkpoint?: 'best' | 'last' | (string & {});
}

/** The options as the parts of a Trainer see them. */
export type AnyTrainerOptions = TrainerOptions<never, never, MetricsByName>;
