import * as tf from '@tensorflow/tfjs';
import { toArrays, toTensors, type ArraysOf, type TensorsOf } from '../data/convert.ts';
import { withRandomStep } from '../random/stream.ts';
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
 * An Engine's step from any function of tensors. It is given the batch as tensors, runs compiled, draws at random by
 * the iteration, and leaves no tensor behind: scalars come back as numbers, other tensors as NdArrays.
 */
export function createStep<Batch, Result>(
  body: (batch: TensorsOf<Batch>) => Result,
  options: StepOptions = {},
): Step<Batch, ArraysOf<Result>> {
  const graphs = new StepGraphs(options);
  const run = graphs.add('custom', body);
  return graphs.equip(
    (engine: StepEngine, batch: Batch) => {
      graphs.recheckAtEpochStart(engine);
      return runOnArrays(run, batch, engine.state.iteration);
    },
    { stateDict: () => graphs.stateDict(), loadStateDict: (state: StepGraphsState) => graphs.loadStateDict(state) },
  );
}

export function runOnArrays<Batch, Result>(
  run: (batch: TensorsOf<Batch>) => Result,
  batch: Batch,
  randomStep: number | number[],
): ArraysOf<Result> {
  let output: ArraysOf<Result>;
  tf.tidy(() => void (output = toArrays(withRandomStep(randomStep, () => run(toTensors(batch))))));
  return output!;
}
