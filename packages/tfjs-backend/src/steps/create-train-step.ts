import * as tf from '@tensorflow/tfjs';
import type { NdArray } from '@x/collections';
import { getCommunicator } from '@x/distributed';
import { toArrays, toNdArray } from '../data/convert.ts';
import { broadcastWeights } from '../models/broadcast-weights.ts';
import { partsOf } from '../models/model-parts.ts';
import { checkModel, forward } from '../models/model.ts';
import { assignArray } from '../models/variable-state.ts';
import { toOptimizer } from '../optimizers/adapt-stock.ts';
import type { Optimizer, OptimizerState } from '../optimizers/optimizer.ts';
import { nameOfWeights, outsideDraws, trainingStream } from '../random/step-streams.ts';
import { inputsAndTargetsOf, rowsOf, type SupervisedBatch } from './batch.ts';
import { runOnArrays } from './create-step.ts';
import type { GradientSumsState } from './gradient-sums.ts';
import { StepGraphs, type StepControls, type StepEngine, type StepGraphsState } from './step-graphs.ts';
import {
  checkGroups,
  checkUpdateOptions,
  type ObjectiveStepOptions,
  type SupervisedStepOptions,
} from './train-step-options.ts';
import { Updater, type UpdaterParts } from './updater.ts';

export interface TrainOutput {
  /** The batch's mean loss over all ranks, regularizers included. */
  loss: number;
  /** What the batch counts for in a mean of losses: its rows on all ranks, unless the loss has a `weight` of its own. */
  weight: number;
  /** Whether the weights were updated, which with accumulation is not on every call. */
  updated: boolean;
  /** The gradients' norm before clipping, on an update with `clipNorm`. */
  gradNorm?: number;
  /** This rank's, with `withPredictions`. */
  predictions?: NdArray;
  targets?: NdArray;
}

export interface TrainStepState {
  optimizer: OptimizerState;
  ema: Record<string, NdArray> | null;
  /** Batches since the last update, and their gradients. */
  pending: { batches: number; gradients: GradientSumsState };
  /** Each rank's. */
  graphs: StepGraphsState[];
  /** Each rank's: where its random draws stand, and the states of its stateful recurrent layers. */
  ranks?: { stream: number; outsideDraws: number; states: NdArray[] }[];
}

export interface TrainStep<Batch = SupervisedBatch> extends StepControls {
  (engine: StepEngine, batch: Batch): TrainOutput;
  readonly optimizer: Optimizer;
  /** Applies accumulated gradients now, as at the end of an epoch of unknown length. Says whether there were any. */
  flush(): boolean;
  /** All but the model's weights. Every rank must call it. */
  stateDict(): TrainStepState;
  checkStateDict(state: TrainStepState): void;
  loadStateDict(state: TrainStepState): void;
}

/** An Engine's step that trains a model on a batch: compiled, on any number of ranks, and leaving no tensor behind. */
export function createTrainStep(options: SupervisedStepOptions): TrainStep;
export function createTrainStep<Batch = SupervisedBatch>(options: ObjectiveStepOptions<Batch>): TrainStep<Batch>;
export function createTrainStep(options: SupervisedStepOptions | ObjectiveStepOptions<unknown>): TrainStep<never> {
  checkUpdateOptions(options);
  const { model: weights, clipNorm, clipValue, accumulate = 1, ema } = options;
  const task = 'objective' in options ? customTask(options) : supervisedTask(options);
  const graphs = new StepGraphs(options);
  const optimizer = toOptimizer(options.optimizer);
  const { variables } = partsOf(weights);
  checkGroups(optimizer, variables);
  const updater = new Updater({ ...task, weights, optimizer, clipNorm, clipValue, ema }, graphs);
  let streamName = nameOfWeights(variables.values());
  const communicator = getCommunicator();
  let pending = 0;
  let ranksAgree = communicator.worldSize === 1;

  function step(engine: StepEngine, given: SupervisedBatch): TrainOutput {
    const batch = task.select(given);
    const { epochIteration, epochLength } = engine.state;
    const rows = rowsOf(batch);
    const stream = trainingStream(engine, streamName);
    if (updater.followModel()) ranksAgree = communicator.worldSize === 1;
    const isWhole = accumulate === 1 && pending === 0 && rows > 0;
    if (isWhole && communicator.worldSize === 1) {
      return { ...runOnArrays(updater.train, batch, stream), updated: true };
    }
    if (!ranksAgree) broadcastWeights({ weights, ema: ema?.variables ?? {} });
    ranksAgree = true;
    if (isWhole) {
      const { buckets, ...own } = runOnArrays(updater.share, batch, stream);
      return { ...own, ...meanAcrossRanks(own), ...update(buckets as NdArray[]), updated: true };
    }
    const own = rows > 0 ? runOnArrays(updater.accumulate, batch, stream) : { loss: 0, weight: 0 };
    const isDue = ++pending >= accumulate || (epochIteration !== undefined && epochIteration === epochLength);
    return { ...own, ...meanAcrossRanks(own), ...(isDue && update()), updated: isDue };
  }

  function update(shared?: NdArray[]): { gradNorm?: number } {
    pending = 0;
    return tf.tidy(() => toArrays(updater.applySums(shared)));
  }

  function checkStateDict(state: TrainStepState): void {
    updater.followModel();
    optimizer.checkStateDict(state.optimizer);
    if (!ema !== !state.ema) throw new Error(`The saved run has ${ema ? 'no' : 'an'} EMA, unlike this one.`);
    if (state.ema) ema?.checkStateDict(state.ema);
  }

  return graphs.equip(step, {
    optimizer,
    flush: () => pending > 0 && Boolean(update()),
    stateDict: (): TrainStepState => ({
      optimizer: (updater.followModel(), optimizer.stateDict()),
      ema: ema?.stateDict() ?? null,
      pending: { batches: pending, gradients: pending > 0 ? updater.sums.stateDict() : [] },
      graphs: communicator.allGather(graphs.stateDict()),
      ranks: communicator.allGather({
        stream: streamName,
        outsideDraws: outsideDraws.save(),
        states: partsOf(weights).states.map(toNdArray),
      }),
    }),
    checkStateDict,
    loadStateDict(state: TrainStepState): void {
      checkStateDict(state);
      optimizer.loadStateDict(state.optimizer);
      if (state.ema) ema?.loadStateDict(state.ema);
      pending = state.pending.batches;
      updater.sums.loadStateDict(state.pending.gradients);
      if (state.graphs.length === communicator.worldSize) graphs.loadStateDict(state.graphs[communicator.rank]!);
      const own = state.ranks?.[communicator.rank % state.ranks.length];
      streamName = own?.stream ?? streamName;
      outsideDraws.restore(own?.outsideDraws);
      // With another number of ranks, the rows of a state belong to other sequences.
      if (state.ranks?.length === communicator.worldSize)
        partsOf(weights).states.forEach((variable, i) => own!.states[i] && assignArray(variable, own!.states[i]));
    },
    dispose(): void {
      graphs.dispose();
      updater.sums.dispose();
    },
  });
}

type Task = Pick<UpdaterParts, 'objective' | 'weightOf'> & { select(batch: SupervisedBatch): unknown };

function supervisedTask({ model, loss, withPredictions }: SupervisedStepOptions): Task {
  checkModel(model);
  if (typeof loss !== 'function') throw new TypeError('loss must be a function, such as crossEntropy().');
  return {
    select: inputsAndTargetsOf,
    objective({ x, y }: Record<'x' | 'y', tf.Tensor>) {
      const predictions = forward(model, x, true);
      return { loss: loss(predictions, y), extras: withPredictions ? { predictions, targets: y } : undefined };
    },
    weightOf: ({ x, y }: Record<'x' | 'y', tf.Tensor>) => loss.weight?.(y) ?? rowsOf(x),
  };
}

function customTask({ objective }: ObjectiveStepOptions<unknown>): Task {
  return { select: (batch) => batch, objective: (batch) => ({ loss: objective(batch) }), weightOf: rowsOf };
}

function meanAcrossRanks({ loss, weight }: { loss: number; weight: number }): { loss: number; weight: number } {
  const communicator = getCommunicator();
  if (communicator.worldSize === 1) return { loss, weight };
  const totals = Float64Array.of(weight > 0 ? loss * weight : 0, weight);
  communicator.allReduce(totals);
  return { loss: totals[1] ? totals[0]! / totals[1] : 0, weight: totals[1]! };
}
