import type { NdArray } from '@x/collections';
import { getCommunicator } from '@x/distributed';
import { whenReady } from '../compile/running/waiting.ts';
import { toNdArray } from '../data/convert.ts';
import { broadcastWeights } from '../models/broadcast-weights.ts';
import { partsOf } from '../models/model-parts.ts';
import { assignArray } from '../models/variable-state.ts';
import { toOptimizer } from '../optimizers/adapt-stock.ts';
import type { Optimizer, OptimizerState } from '../optimizers/optimizer.ts';
import { outsideDraws, trainingStream } from '../random/step-streams.ts';
import { nameOfWeights } from './name-of-weights.ts';
import type { SupervisedBatch } from './batch.ts';
import { resultsOf } from './create-step.ts';
import type { GradientSumsState } from './gradient-sums.ts';
import { noteLoggedValues } from './log-value.ts';
import { StepGraphs, type StepControls, type StepEngine, type StepGraphsState } from './step-graphs.ts';
import { acrossRanks, inAll, markArrays, type Share, type StepDetails } from './step-output.ts';
import { Supervision } from './supervision.ts';
import { objectiveTask, type Task } from './task.ts';
import {
  checkGroups,
  checkUpdateOptions,
  type ObjectiveStepOptions,
  type SupervisedStepOptions,
} from './train-step-options.ts';
import { Updater } from './updater.ts';

export interface TrainOutput extends StepDetails {
  /** The batch's mean loss over all ranks, regularizers included. */
  loss: number;
  /** The batch's weight in a mean of losses, summed over ranks: its rows, sample weights or the loss's own `weight`. */
  weight: number;
  /** Whether the weights were updated, which with accumulation is not on every call. */
  updated: boolean;
  /** The gradients' norm before clipping. It is present on calls that update the weights, if `clipNorm` is set. */
  gradNorm?: number;
  /** The predictions for this rank's part of the batch, if `withPredictions` is set. */
  predictions?: NdArray;
  targets?: NdArray;
}

export interface TrainStepState {
  optimizer: OptimizerState;
  ema: Record<string, NdArray> | null;
  /**
   * The batches accumulated since the last update, and their gradients. `others` has those of a loss's further terms.
   */
  pending: {
    batches: number;
    gradients: GradientSumsState;
    terms?: number;
    others?: GradientSumsState[];
    unused?: string[];
  };
  /** For each rank, whether its compiled functions have fallen back to eager execution. */
  graphs: StepGraphsState[];
  /** For each rank, the position of its random draws and the states of its stateful recurrent layers. */
  ranks?: { stream: number; outsideDraws: number; states: NdArray[] }[];
}

export interface TrainStep<Batch = SupervisedBatch> extends StepControls {
  (engine: StepEngine, batch: Batch): TrainOutput;
  readonly optimizer: Optimizer;
  /** How many updates this step has made since it was created. */
  readonly updates: number;
  /** Applies accumulated gradients now, as at the end of an epoch of unknown length. Says whether there were any. */
  flush(): boolean;
  /** Marks the step as idle until its next call, so that other steps do not assume that it trains its model. */
  release(): void;
  /** Gives the step's state, which has everything but the model's weights. Every rank must call it. */
  stateDict(): TrainStepState;
  checkStateDict(state: TrainStepState): void;
  loadStateDict(state: TrainStepState): void;
}

const NO_ROWS = { report: { loss: 0, weight: 0 }, terms: 0 };

/** An Engine's step that trains a model on a batch: compiled, on any number of ranks, and leaving no tensor behind. */
export function createTrainStep(options: SupervisedStepOptions): TrainStep;
export function createTrainStep<Batch = SupervisedBatch>(options: ObjectiveStepOptions<Batch>): TrainStep<Batch>;
export function createTrainStep(options: SupervisedStepOptions | ObjectiveStepOptions<unknown>): TrainStep<never> {
  checkUpdateOptions(options);
  const { model: weights, clipNorm, clipValue, accumulate = 1, ema } = options;
  const task: Task =
    'objective' in options
      ? objectiveTask(options.objective, weights, true)
      : new Supervision(options, { training: true, withPredictions: options.withPredictions ?? false });
  const graphs = new StepGraphs(options);
  const optimizer = toOptimizer(options.optimizer);
  const { variables } = partsOf(weights);
  checkGroups(optimizer, variables);
  const updater = new Updater({ task, weights, optimizer, clipNorm, clipValue, ema }, graphs);
  let streamName = nameOfWeights(variables.values());
  const communicator = getCommunicator();
  let [pending, updates] = [0, 0];
  /** The number of loss terms for which gradients have been accumulated since the last update. */
  let pendingTerms = 0;
  /** The names of the weights that got no gradient in any batch since the last update. */
  let pendingUnused: string[] | undefined;
  let ranksAgree = communicator.worldSize === 1;

  function step(engine: StepEngine, given: SupervisedBatch): TrainOutput {
    const output = run(engine, task.select(given as never));
    return whenReady(output, (ready) => (markArrays(ready), noteLoggedValues(engine, ready.values), ready));
  }

  function run(engine: StepEngine, batch: unknown): TrainOutput {
    const rows = task.rowsOf(batch);
    const stream = trainingStream(engine, streamName);
    if (updater.followModel()) ranksAgree = communicator.worldSize === 1;
    const isWhole = accumulate === 1 && pending === 0 && rows > 0;
    if (isWhole && communicator.worldSize === 1) {
      const output = updater.train(batch, stream);
      updates++;
      return whenReady(output, (ready) => Object.assign(ready, { updated: true }));
    }
    if (!ranksAgree) broadcastWeights({ weights, ema: ema?.variables ?? {} });
    ranksAgree = true;
    const own = rows > 0 ? (isWhole ? updater.share : updater.accumulate)(batch, stream) : NO_ROWS;
    return whenReady(own, (ready) => addUp(engine, ready));
  }

  function addUp(engine: StepEngine, own: Share & { buckets?: NdArray[][] }): TrainOutput {
    const { report, terms, unused } = acrossRanks(own);
    pendingUnused = inAll([pendingUnused, unused]);
    pendingTerms ||= terms;
    if ([terms, own.terms].some((count) => count > 0 && count !== pendingTerms)) {
      throw new Error(
        'Only some batches of an update have a sampleWeight for each output. Give the others weights of 1.',
      );
    }
    const { epochIteration, epochLength } = engine.state;
    const isDue = ++pending >= accumulate || (epochIteration !== undefined && epochIteration === epochLength);
    return whenReady(isDue && update(own.buckets), (norm) => ({ ...report, ...norm, updated: isDue }));
  }

  function update(shared?: NdArray[][]): { gradNorm?: number } {
    const [terms, unused] = [pendingTerms || 1, pendingUnused ?? []];
    [pending, pendingTerms, pendingUnused] = [0, 0, undefined];
    updates++;
    return resultsOf(() => updater.applySums(terms, unused, shared));
  }

  function pendingState(): TrainStepState['pending'] {
    if (pending === 0) return { batches: 0, gradients: [] };
    const [gradients = [], ...others] = updater.sums(pendingTerms).map((sums) => sums.stateDict());
    return {
      batches: pending,
      gradients,
      terms: pendingTerms,
      others,
      ...(pendingUnused && { unused: pendingUnused }),
    };
  }

  function checkStateDict(state: TrainStepState): void {
    updater.followModel();
    optimizer.checkStateDict(state.optimizer);
    if (!ema !== !state.ema) throw new Error(`The saved run has ${ema ? 'no' : 'an'} EMA, unlike this one.`);
    if (state.ema) ema?.checkStateDict(state.ema);
  }

  const equipped = graphs.equip(step, {
    optimizer,
    updates,
    givesCopies: optimizer.givesCopies,
    flush: () => pending > 0 && Boolean(update()),
    release: () => updater.release(),
    stateDict: (): TrainStepState => ({
      optimizer: (updater.followModel(), optimizer.stateDict()),
      ema: ema?.stateDict() ?? null,
      pending: pendingState(),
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
      const { batches, gradients, terms = Math.sign(batches), others = [], unused } = state.pending;
      [pending, pendingTerms, pendingUnused] = [batches, terms, unused ?? (terms > 0 ? [] : undefined)];
      updater.sums(terms);
      updater.sums().forEach((sums, term) => sums.loadStateDict([gradients, ...others][term] ?? []));
      if (state.graphs.length === communicator.worldSize) graphs.loadStateDict(state.graphs[communicator.rank]!);
      const own = state.ranks?.[communicator.rank % state.ranks.length];
      streamName = own?.stream ?? streamName;
      outsideDraws.restore(own?.outsideDraws);
      // Recurrent states are restored only for the same number of ranks, since their rows would otherwise belong to
      // other sequences.
      if (state.ranks?.length === communicator.worldSize)
        partsOf(weights).states.forEach((variable, i) => own!.states[i] && assignArray(variable, own!.states[i]));
    },
    dispose(): void {
      updater.release();
      graphs.dispose();
      for (const sums of updater.sums()) sums.dispose();
    },
  });
  return Object.defineProperty(equipped, 'updates', { get: () => updates });
}
