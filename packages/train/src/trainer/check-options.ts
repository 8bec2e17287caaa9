import { inspect } from 'node:util';
import { checkOptionsObject } from '@x/options';
import type { AnyTrainerOptions, FitOptions } from './trainer-options.ts';

const SHARED = `model optimizer ema compile metrics classNames evalStep validateEvery schedule scheduleBy plateau loggers
  logEvery hyperparams checkpoint state earlyStopping timeLimit stopOnNonFinite stopOnSignal progress step`;
const SUPERVISED = 'loss accumulate clipNorm clipValue withPredictions';

/** Checks what the parts that a Trainer builds do not check themselves. */
export function checkTrainerOptions(options: AnyTrainerOptions): void {
  if (options?.step) checkKeys('A Trainer with a step of its own', options, SHARED);
  else checkKeys('Trainer', options, `${SHARED} ${SUPERVISED}`);
  const { metrics = {}, validateEvery = { epochs: 1 }, scheduleBy = 'epoch', logEvery = 1 } = options;

  checkKeys('validateEvery', validateEvery, 'epochs iterations');
  if (validateEvery.epochs !== undefined && validateEvery.iterations !== undefined) {
    throw new TypeError('validateEvery takes epochs or iterations, not both.');
  }
  checkCount('validateEvery', validateEvery.epochs ?? validateEvery.iterations);
  checkCount('logEvery', logEvery);
  if (scheduleBy !== 'epoch' && scheduleBy !== 'step') {
    throw new RangeError(`scheduleBy must be 'epoch' or 'step', not ${inspect(scheduleBy)}.`);
  }
  if (options.schedule && options.plateau) {
    throw new TypeError('schedule and plateau would both set the learning rate. Leave one out.');
  }
  if (Array.isArray(metrics)) throw new TypeError('metrics must be named, as in { accuracy: new Accuracy() }.');
  for (const [name, metric] of Object.entries(metrics)) {
    if (name === 'loss') throw new TypeError('The Trainer reports the loss itself. Give that metric another name.');
    if (typeof metric?.update === 'function' && typeof metric.merge === 'function') continue;
    throw new TypeError(`metrics.${name} must be a metric, such as new Accuracy(), not ${inspect(metric)}.`);
  }
  if (new Set(Object.values(metrics)).size < Object.keys(metrics).length) {
    throw new TypeError('One metric is there under two names, and would count every batch twice. Make one for each.');
  }
  if (options.step && !options.evalStep && Object.keys(metrics).length > 0) {
    throw new TypeError('With a step of your own, metrics need an evalStep, such as createEvalStep({ model, loss }).');
  }
}

export function checkFitOptions(options: FitOptions): void {
  checkKeys('fit', options, 'maxEpochs epochLength val signal');
  if (options.maxEpochs !== Infinity) checkCount('maxEpochs', options.maxEpochs);
}

function checkKeys(owner: string, options: object, known: string): void {
  checkOptionsObject(owner, options, known.split(/\s+/));
}

function checkCount(name: string, count: number | undefined): void {
  if (Number.isSafeInteger(count) && count! >= 1) return;
  throw new RangeError(`${name} must be a whole number of at least 1, not ${inspect(count)}.`);
}
