import type * as tf from '@tensorflow/tfjs';
import type { NdArray } from '@x/collections';
import { whenReady } from '../compile/running/waiting.ts';
import { batchToTensors } from '../data/convert.ts';
import type { Losses } from '../losses/loss.ts';
import { checkModel, forward, type AnyModel } from '../models/model.ts';
import { evaluationStream, predictionStream } from '../random/step-streams.ts';
import { inputsOf, rowsOf, type InputBatch, type SupervisedBatch } from './batch.ts';
import { runOnArrays } from './create-step.ts';
import { noteLoggedValues, withLoggedValues } from './log-value.ts';
import { byName, inputsFor, listOf, outputNamesOf } from './model-ends.ts';
import { StepGraphs, type StepControls, type StepEngine, type StepOptions } from './step-graphs.ts';
import type { StepDetails } from './step-output.ts';
import { Supervision } from './supervision.ts';
import { checkStepOptions } from './train-step-options.ts';
import { warnOnce } from './warn-once.ts';

const NO_ROWS: NdArray = { data: new Float32Array(), shape: [0] };

/** The options of `createEvalStep`. */
export interface EvalStepOptions extends StepOptions {
  model: AnyModel;
  loss?: Losses;
  /** What each output's loss is multiplied by, by position or by name. Default 1. */
  lossWeights?: readonly number[] | Readonly<Record<string, number>>;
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
export interface EvalStep extends StepControls {
  (engine: StepEngine, batch: SupervisedBatch): EvalOutput;
}

/** What `createPredictStep` gives. */
export interface PredictStep<Outputs = NdArray> extends StepControls {
  (engine: StepEngine, batch: InputBatch): Outputs;
}

/** An Engine's step that runs a model in inference mode, and gives what metrics need. */
export function createEvalStep(options: EvalStepOptions): EvalStep {
  checkStepOptions('createEvalStep', options, ['model', 'loss', 'lossWeights', 'compile']);
  const task = new Supervision(options, { training: false, withPredictions: true });
  const graphs = new StepGraphs(options);
  const evaluate = graphs.add('evaluation', (batch: unknown) =>
    withLoggedValues(() => {
      const { loss, weight, extras } = task.measure(batchToTensors(batch));
      return { loss, weight, ...extras };
    }),
  );
  return graphs.equip((engine: StepEngine, batch: SupervisedBatch): EvalOutput => {
    const fields = task.select(batch);
    if (task.rowsOf(fields) === 0) return { loss: 0, weight: 0, predictions: NO_ROWS, targets: NO_ROWS };
    const output = runOnArrays(evaluate, fields, evaluationStream(engine)) as EvalOutput;
    return whenReady(output, (ready) => (noteLoggedValues(engine, ready.values), ready));
  }, {});
}

/** An Engine's step that gives a model's predictions for a batch, which needs no targets. */
export function createPredictStep<Outputs = NdArray>(options: PredictStepOptions): PredictStep<Outputs> {
  checkStepOptions('createPredictStep', options, ['model', 'byName', 'compile']);
  const { model, byName: isByName } = options;
  checkModel(model);
  const [graphs, warn] = [new StepGraphs(options), warnOnce(model)];
  const predict = graphs.add('prediction', (x: unknown) => {
    const outputs = forward(model, batchToTensors(x) as tf.Tensor, false);
    return isByName ? byName(outputNamesOf(model, outputs), listOf(outputs)) : outputs;
  });
  return graphs.equip((_engine: StepEngine, batch: InputBatch): Outputs => {
    const x = inputsFor(model, inputsOf(batch, warn), warn);
    return (rowsOf(x) === 0 ? NO_ROWS : runOnArrays(predict, x, predictionStream())) as Outputs;
  }, {});
}
