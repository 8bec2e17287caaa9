import type { NdArray } from '@x/collections';
import type { Metric } from '@x/metrics';
import type { MetricsByName } from './trainer-options.ts';

export type Results = Record<string, unknown>;

export function nothingCounts(where: string): Error {
  return new Error(
    `No label counts in ${where}: each one is the loss's ignoreIndex, is masked, or has a weight of 0. ` +
      'Check how the labels are made, and that truncation has not cut off all answers.',
  );
}

/** The names that metrics are reported under, such as `accuracy` or `digit/accuracy`. */
type NamesOf<Metrics> = {
  [Name in keyof Metrics & string]: Metrics[Name] extends Metric<unknown>
    ? Name
    : string extends Name
      ? string
      : `${Name}/${keyof Metrics[Name] & string}`;
}[keyof Metrics & string];

type ValueOf<Metrics, Name> = Name extends keyof Metrics
  ? Name extends 'loss'
    ? number
    : Computed<Metrics[Name]>
  : Name extends `${infer Output extends keyof Metrics & string}/${infer Own}`
    ? Own extends keyof Metrics[Output]
      ? Computed<Metrics[Output][Own]>
      : number
    : number;

type Computed<Of> = Of extends Metric<infer Value> ? Value : unknown;

/**
 * The loss and each metric over all of a stage's data, and over each of several loaders, as in `val/0/loss`.
 * `Further` names other numbers, such as `digit/loss`.
 */
export type EvaluationResults<Stage extends string, Metrics extends MetricsByName, Further extends string = never> = {
  [Name in NamesOf<Metrics> | Further | 'loss' as `${Stage}/${Name}`]: ValueOf<Metrics, Name>;
} & {
  [Name in NamesOf<Metrics> | Further | 'loss' as `${Stage}/${number}/${Name}`]?: ValueOf<Metrics, Name>;
};

/** The names of the outputs' losses, such as `digit/loss`. */
export type LossNames<Loss> = Loss extends CallableFunction
  ? never
  : Loss extends readonly unknown[]
    ? `${string}/loss`
    : `${keyof Loss & string}/loss`;

/** What `predict` gives: one array, or like the losses a list or a record. */
export type PredictionsOf<Loss> = Loss extends CallableFunction
  ? NdArray
  : { -readonly [Output in keyof Loss]: NdArray };

/** How a call of `fit` ended. */
export interface FitResult<Metrics extends MetricsByName = MetricsByName, Further extends string = never> {
  /** `aborted` if the run was stopped from outside, and has more to do; `pruned` if that was its signal's reason. */
  status: 'success' | 'aborted' | 'pruned';
  /** What ended the run before `maxEpochs`, unless your own call of `terminate()` did. */
  stopReason: 'max-steps' | 'early-stopping' | 'signal' | 'time-limit' | 'abort-signal' | 'interrupt' | undefined;
  /** The epoch that the run has reached. */
  epoch: number;
  /** The iteration that the run has reached. */
  iteration: number;
  /** The last validation's results, and the last epoch's. After `restoreBest`, those of the weights that were kept. */
  metrics: Partial<EvaluationResults<'val', Metrics, Further> & { 'train/epoch_loss': number }>;
}
