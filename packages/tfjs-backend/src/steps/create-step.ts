import * as tf from '@tensorflow/tfjs';
import { checkOptionNames } from '@x/options';
import { watchingForward } from '../compile/watch-forward.ts';
import { refusePromise } from '../compile/step-compiler.ts';
import { waiting, whenReady } from '../compile/running/waiting.ts';
import { splitTensors } from '../compile/tensor-tree.ts';
import { toArrays, batchToTensors, type ArraysOf, type TensorsOf } from '../data/convert.ts';
import { nextStepName, outsideDraws, trainingStream } from '../random/step-streams.ts';
import { drawingFrom, type Stream } from '../random/stream.ts';
import { noteLoggedValues, withLoggedValues, type LoggedValues } from './log-value.ts';
import {
  StepGraphs,
  type StepControls,
  type StepEngine,
  type StepGraphsState,
  type StepOptions,
} from './step-graphs.ts';

/** A step for an Engine. */
export interface Step<Batch, Output> extends StepControls {
  (engine: StepEngine, batch: Batch): Output;
  stateDict(): StepGraphsState;
  loadStateDict(state: StepGraphsState): void;
}

/**
 * Makes an Engine's step from any function of tensors. The function is given the batch as tensors and runs compiled,
 * with random draws that depend on the iteration. Scalar results become numbers, and other tensors NdArrays.
 */
export function createStep<Batch, Result>(
  body: (batch: TensorsOf<Batch>) => Result,
  options: StepOptions = {},
): Step<Batch, ArraysOf<Result>> {
  checkOptionNames('createStep', options, ['compile']);
  const graphs = new StepGraphs(options);
  const run = graphs.add('custom', (batch: Batch) =>
    withLoggedValues(() => ({ result: refusePromise(watchingForward(() => body(batchToTensors(batch)))) })),
  );
  let stream = nextStepName();
  function step(engine: StepEngine, batch: Batch): ArraysOf<Result> {
    const output: unknown = runOnArrays(run, batch, trainingStream(engine, stream));
    return whenReady(output as { result: ArraysOf<Result>; values?: LoggedValues }, ({ result, values }) => {
      noteLoggedValues(engine, values);
      return result;
    });
  }
  return graphs.equip(step, {
    stateDict: () => ({ custom: { obstacle: null, ...graphs.stateDict().custom, stream } }),
    loadStateDict(state: StepGraphsState): void {
      graphs.loadStateDict(state);
      stream = state.custom?.stream ?? stream;
      outsideDraws.restore(undefined);
    },
  });
}

/**
 * Runs a step's function on a batch of arrays, with a random stream. The function makes the tensors itself, so that in
 * a compiled step the arrays reach the executor without a copy.
 */
export function runOnArrays<Batch, Result>(
  run: (batch: Batch) => Result,
  batch: Batch,
  stream: Stream,
): ArraysOf<Result> {
  return resultsOf(() => drawingFrom(stream, () => run(batch)));
}

/** Reads the tensors that `run` gives, and frees all that it makes. On an asynchronous executor it gives a promise. */
export function resultsOf<Result>(run: () => Result): ArraysOf<Result> {
  let output: unknown;
  tf.tidy(() => {
    const { result, ready } = waiting(run);
    const kept = ready && splitTensors(result).tensors.map((tensor) => tf.keep(tensor));
    output = ready ? ready.then(() => toArrays(result)).finally(() => tf.dispose(kept)) : toArrays(result);
  });
  return output as ArraysOf<Result>;
}
