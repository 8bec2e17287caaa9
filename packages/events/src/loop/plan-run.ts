import { checkOptionsObject } from '@x/options';
import { checkInteger, show } from '../checks.ts';
import type { EngineData } from '../state.ts';
import { checkData, lengthOf } from './data-feed.ts';
import { Progress, type LoopContext } from './loop-context.ts';

export interface EngineRunOptions {
  /** The epoch to stop after; may be Infinity. Default: that of the run being continued, else 1. */
  maxEpochs?: number;
  /** Iterations in an epoch. Default: the data's `length`, else as many as its first pass gives. */
  epochLength?: number;
  /** Aborting ends the run as `terminate()` does, but only between iterations. */
  signal?: AbortSignal;
}

/** Decides whether a call of `run` starts over or continues, and sets the state up. Changes nothing if it throws. */
export function planRun(
  context: LoopContext,
  given: EngineData | null | undefined,
  options: EngineRunOptions,
  interrupted: boolean,
): void {
  const { state, progress, feed, requests } = context;
  checkRunOptions(options);
  const data = given ?? state.dataloader;
  if (data !== null) checkData(data);
  if (interrupted) checkContinuation(context, options);
  const continuing = interrupted || continues(context, options);
  const epochLength = continuing ? state.epochLength : (options.epochLength ?? lengthOf(data));
  if (data === null && epochLength === null) {
    throw new RangeError('run() needs data, or an epochLength to run the step without batches.');
  }

  state.maxEpochs = options.maxEpochs ?? (continuing ? state.maxEpochs : null) ?? 1;
  requests.signal = options.signal;
  if (interrupted) return;
  state.dataloader = data;
  state.epochLength = epochLength;
  if (!continuing) {
    state.iteration = state.epoch = 0;
    Object.assign(progress, new Progress());
  } else if (progress.epochOpen) {
    // What terminate() left of its epoch is skipped.
    progress.epochOpen = false;
    progress.iterationsBegun = 0;
  }
  state.epochIteration = progress.iterationsBegun;
  if (progress.origin !== 'loaded') feed.reset();
  requests.clear();
}

function continues(context: LoopContext, options: EngineRunOptions): boolean {
  const { state, progress } = context;
  if (state.maxEpochs === null || progress.origin === 'failed') return false;
  const hasEpochsLeft = state.epoch < (options.maxEpochs ?? state.maxEpochs);
  const ranToItsEnd = progress.origin === 'run' && state.epoch >= state.maxEpochs;
  if (ranToItsEnd && !hasEpochsLeft) return false;
  checkContinuation(context, options);
  return hasEpochsLeft || progress.unfinished;
}

function checkContinuation({ state, progress }: LoopContext, { maxEpochs, epochLength }: EngineRunOptions): void {
  const cure = 'To start over instead, set engine.state.maxEpochs = null.';
  const reached = state.epoch + Number(!progress.epochOpen && progress.iterationsBegun > 0);
  if (maxEpochs != null && maxEpochs < reached) {
    throw new RangeError(
      `maxEpochs is ${maxEpochs}, but the run being continued has reached epoch ${reached}. ${cure}`,
    );
  }
  if (epochLength != null && epochLength !== state.epochLength) {
    throw new RangeError(
      `epochLength is ${epochLength}, but the run being continued has ${state.epochLength}. ${cure}`,
    );
  }
}

function checkRunOptions(options: EngineRunOptions): void {
  checkOptionsObject('run()', options, ['maxEpochs', 'epochLength', 'signal']);
  const { maxEpochs, epochLength, signal } = options;
  if (maxEpochs != null && maxEpochs !== Infinity) checkInteger('maxEpochs', maxEpochs, 1);
  if (epochLength != null) checkInteger('epochLength', epochLength, 1);
  if (signal != null && typeof signal.aborted !== 'boolean') {
    throw new TypeError(`signal must be an AbortSignal, such as controller.signal, but is ${show(signal)}.`);
  }
}
