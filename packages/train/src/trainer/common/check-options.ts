import { checkOptionsObject } from '@x/options';
import { checkInteger, show } from '@x/options/values';
import { listMetrics } from './metric-set.ts';
import type { AnyTrainerOptions, EvaluateOptions, FitOptions } from './trainer-options.ts';

const SHARED = `model optimizer ema compile metrics classNames evalStep validateEvery schedule scheduleBy plateau loggers
  logEvery hyperparams checkpoint state earlyStopping timeLimit stopOnNonFinite stopOnSignal progress step trainMetrics
  limitBatches`;
const FIT = 'maxEpochs maxSteps epochLength val signal overfitBatches';
const UPDATE = 'accumulate clipNorm clipValue';

/** Checks what the parts that a Trainer builds do not check themselves. */
export function checkTrainerOptions(options: AnyTrainerOptions): void {
  if (options?.step) checkKeys('A Trainer with a step of its own', options, SHARED);
  else if (options?.objective) checkKeys('A Trainer with an objective', options, `${SHARED} ${UPDATE} objective`);
  else checkKeys('Trainer', options, `${SHARED} ${UPDATE} loss lossWeights withPredictions objective`);
  const {
    metrics = {},
    validateEvery = { epochs: 1 },
    scheduleBy = 'epoch',
    logEvery = 1,
    limitBatches = {},
  } = options;

  checkKeys('validateEvery', validateEvery, 'epochs iterations');
  if (validateEvery.epochs !== undefined && validateEvery.iterations !== undefined) {
    throw new TypeError('validateEvery takes epochs or iterations, not both.');
  }
  if (validateEvery.epochs === undefined) checkInteger('validateEvery', validateEvery.iterations, 1);
  else checkCountOrShare('validateEvery', validateEvery.epochs);
  checkKeys('limitBatches', limitBatches, 'val test');
  for (const [stage, limit] of Object.entries(limitBatches)) checkCountOrShare(`limitBatches.${stage}`, limit ?? 1);
  checkInteger('logEvery', logEvery, 1);
  if (scheduleBy !== 'epoch' && scheduleBy !== 'step') {
    throw new RangeError(`scheduleBy must be 'epoch' or 'step', not ${show(scheduleBy)}.`);
  }
  if (options.schedule && options.plateau) {
    throw new TypeError('schedule and plateau would both set the learning rate. Leave one out.');
  }
  checkMetrics(options);
  checkClassNames(options);
  if (options.step && !options.evalStep && Object.keys(metrics).length > 0) {
    throw new TypeError('With a step of your own, metrics need an evalStep, such as createEvalStep({ model, loss }).');
  }
  if (options.objective && (options.trainMetrics || (!options.evalStep && Object.keys(metrics).length > 0))) {
    throw new TypeError(
      'An objective gives no predictions for metrics. Report numbers from it with logValue, or give metrics an evalStep.',
    );
  }
}

function checkMetrics({ metrics = {}, trainMetrics = {} }: AnyTrainerOptions): void {
  const all = Object.entries({ metrics, trainMetrics }).flatMap(([option, named]) => {
    if (Array.isArray(named) || typeof named !== 'object') {
      throw new TypeError(`${option} must be named, as in { accuracy: new Accuracy() }.`);
    }
    return listMetrics(named).map(({ name, output, metric }) => {
      if (name === 'loss' || name === `${output}/loss` || (named === trainMetrics && name === 'epoch_loss')) {
        throw new TypeError('The Trainer reports the loss itself. Give that metric another name.');
      }
      if (typeof metric?.update === 'function' && typeof metric.merge === 'function') return metric;
      throw new TypeError(`${option}.${name} must be a metric, such as new Accuracy(), not ${show(metric)}.`);
    });
  });
  if (new Set(all).size < all.length) {
    throw new TypeError('One metric is there under two names, and would count every batch twice. Make one for each.');
  }
}

/** Names under a misspelt output would be dropped, and its confusion matrix labelled with numbers. */
function checkClassNames({ classNames, metrics, trainMetrics, loss, model }: AnyTrainerOptions): void {
  if (classNames == null || Array.isArray(classNames)) return;
  const measured = [metrics, trainMetrics].flatMap((named) => listMetrics(named).flatMap(({ output }) => output ?? []));
  const withLoss = typeof loss === 'object' && !Array.isArray(loss) ? Object.keys(loss) : [];
  const { outputNames = [] } = (model ?? {}) as { outputNames?: string[] };
  const outputs = new Set([...measured, ...withLoss, ...(outputNames.length > 1 ? outputNames : [])]);
  const stray = Object.keys(classNames).find((name) => !outputs.has(name));
  if (stray === undefined) return;
  const cure = outputs.size > 0 ? `Those are ${[...outputs].join(', ')}.` : 'For one output, give a list of names.';
  throw new TypeError(`classNames.${stray} is for no known output. ${cure}`);
}

export function checkFitOptions(options: Partial<FitOptions>): void {
  checkKeys('fit', options, FIT);
  const { maxEpochs, maxSteps, overfitBatches = 1 } = options;
  if (maxEpochs === undefined && maxSteps === undefined) {
    throw new RangeError('fit needs to know when to stop. Give maxEpochs or maxSteps.');
  }
  for (const [name, limit = Infinity] of Object.entries({ maxEpochs, maxSteps })) {
    if (limit !== Infinity) checkInteger(name, limit, 1);
  }
  checkInteger('overfitBatches', overfitBatches, 1);
}

/** It takes what the `fit` that it tries out is given. */
export function checkDryRunOptions(options: object): void {
  checkKeys('dryRun', options, FIT);
}

export function checkEvaluateOptions(method: string, options: EvaluateOptions): void {
  checkKeys(method, options, 'checkpoint');
  const { checkpoint = 'last' } = options;
  if (typeof checkpoint === 'string' && checkpoint !== '') return;
  throw new TypeError(`checkpoint must be 'best', 'last' or a path, not ${show(checkpoint)}.`);
}

function checkKeys(owner: string, options: object, known: string): void {
  checkOptionsObject(owner, options, known.split(/\s+/));
}

function checkCountOrShare(name: string, value: number): void {
  if (typeof value === 'number' && value > 0 && (value < 1 || Number.isSafeInteger(value))) return;
  throw new RangeError(`${name} must be a whole number of at least 1, or a share below 1, not ${show(value)}.`);
}
