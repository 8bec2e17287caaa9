import type * as tf from '@tensorflow/tfjs';
import type { NdArray } from '@x/collections';
import { whenReady } from '../compile/running/waiting.ts';
import { batchToTensors, type TensorsOf } from '../data/convert.ts';
import type { Losses } from '../losses/loss.ts';
import { checkModel, forward, type AnyModel, type Weights } from '../models/model.ts';
import { evaluationStream, predictionStream } from '../random/step-streams.ts';
import { inputsOf, rowsOf, type InputBatch, type SupervisedBatch } from './batch.ts';
import { runOnArrays } from './create-step.ts';
import { noteLoggedValues, withLoggedValues } from './log-value.ts';
import { byName, inputsFor, listOf, outputNamesOf } from './model-ends.ts';
import { StepGraphs, type StepControls, type StepEngine, type StepOptions } from './step-graphs.ts';
import { markArrays, type StepDetails } from './step-output.ts';
import { Supervision } from './supervision.ts';
import { objectiveTask, type Task } from './task.ts';
import { checkStepOptions } from './train-step-options.ts';

const NO_ROWS: NdArray = { data: new Float32Array(), shape: [0] };

/** The options of `createEvalStep`. */
export interface EvalStepOptions extends StepOptions {
  model: AnyModel;
  loss?: Losses;
  /** What each output's loss is multiplied by, by position or by name. Default 1. */
  lossWeights?: readonly number[] | Readonly<Record<string, number>>;
  /** Whether to give the predictions and the targets. Without them, a large output is never copied. Default true. */
  withPredictions?: boolean;
}

/** The options of `createEvalStep` for a loss that is any function of the batch. */
export interface ObjectiveEvalStepOptions<Batch> extends StepOptions {
  model: Weights;
  objective: (batch: TensorsOf<Batch>) => tf.Scalar;
}

/** The options of `createPredictStep`. */
export interface PredictStepOptions extends StepOptions {
  model: AnyModel;
  /** Whether to give a record with the names of the model's outputs, in place of one array or a list. Default false. */
  byName?: boolean;
}

/** What an evaluation step gives for one batch. */
export interface EvalOutput extends StepDetails {
  /** The batch's mean loss; 0 without a loss function. */
  loss: number;
  /** What the batch counts for in a mean of losses: its rows, its sample weights, or the loss's own `weight`. */
  weight: number;
  predictions: NdArray;
  targets: NdArray;
}

/** What `createEvalStep` gives. */
export interface EvalStep<Batch = SupervisedBatch, Output = EvalOutput> extends StepControls {
  (engine: StepEngine, batch: Batch): Output;
}

/** What `createPredictStep` gives. */
export interface PredictStep<Outputs = NdArray> extends StepControls {
  (engine: StepEngine, batch: InputBatch): Outputs;
}

type LossOnly = Omit<EvalOutput, 'predictions' | 'targets'>;

/** An Engine's step that runs a model in inference mode, and gives the loss and what metrics need. */
export function createEvalStep(
  options: EvalStepOptions & { withPredictions: false },
): EvalStep<SupervisedBatch, LossOnly>;
export function createEvalStep(options: EvalStepOptions): EvalStep;
export function createEvalStep<Batch>(options: ObjectiveEvalStepOptions<Batch>): EvalStep<Batch, LossOnly>;
export function createEvalStep(
  options: EvalStepOptions | ObjectiveEvalStepOptions<unknown>,
): EvalStep<never, LossOnly> {
  const known = ['model', 'loss', 'lossWeights', 'objective', 'withPredictions', 'compile'];
  checkStepOptions('createEvalStep', options, known);
  if ('objective' in options && 'loss' in options)
    throw new TypeError('createEvalStep takes a loss or an objective, not both.');
  const withPredictions = !('objective' in options) && (options.withPredictions ?? true);
  const task: Task =
    'objective' in options
      ? objectiveTask(options.objective, options.model, false)
      : new Supervision(options, { training: false, withPredictions });
  const graphs = new StepGraphs(options);
  const evaluate = graphs.add('evaluation', (batch: unknown) =>
    withLoggedValues(() => {
      const { loss, weight, isSum, extras } = task.measure(batchToTensors(batch));
      return { loss, weight, ...(isSum && { isSum }), ...extras };
    }),
  );
  return graphs.equip((engine: StepEngine, batch: never): LossOnly => {
    const fields = task.select(batch);
    if (task.rowsOf(fields) === 0)
      return { loss: 0, weight: 0, ...(withPredictions && { predictions: NO_ROWS, targets: NO_ROWS }) };
    const output = runOnArrays(evaluate, fields, evaluationStream(engine)) as LossOnly;
    return whenReady(output, (ready) => (markArrays(ready), noteLoggedValues(engine, ready.values), ready));
  }, {});
}

/** An Engine's step that gives a model's predictions for a batch, which needs no targets. */
export function createPredictStep<Outputs = NdArray>(options: PredictStepOptions): PredictStep<Outputs> {
  checkStepOptions('createPredictStep', options, ['model', 'byName', 'compile']);
  const { model, byName: isByName } = options;
  checkModel(model);
  const graphs = new StepGraphs(options);
  const predict = graphs.add('prediction', (x: unknown) => {
    const outputs = forward(model, batchToTensors(x) as tf.Tensor, false);
    return isByName ? byName(outputNamesOf(model, outputs), listOf(outputs)) : outputs;
  });
  return graphs.equip((_engine: StepEngine, batch: InputBatch): Outputs => {
    const x = inputsFor(model, inputsOf(batch));
    return (rowsOf(x) === 0 ? NO_ROWS : runOnArrays(predict, x, predictionStream())) as Outputs;
  }, {});
}
