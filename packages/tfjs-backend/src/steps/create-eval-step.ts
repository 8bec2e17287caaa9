import type * as tf from '@tensorflow/tfjs';
import type { NdArray } from '@x/collections';
import { toTensors } from '../data/convert.ts';
import type { Loss } from '../losses/loss.ts';
import { checkModel, forward, type Model } from '../models/model.ts';
import { evaluationStream, predictionStream } from '../random/step-streams.ts';
import { inputsAndTargetsOf, inputsOf, rowsOf, type InputBatch, type SupervisedBatch } from './batch.ts';
import { runOnArrays } from './create-step.ts';
import { StepGraphs, type StepControls, type StepEngine, type StepOptions } from './step-graphs.ts';

const NO_ROWS: NdArray = { data: new Float32Array(), shape: [0] };

export interface EvalStepOptions extends StepOptions {
  model: Model;
  loss?: Loss;
}

export interface EvalOutput {
  /** The batch's mean loss; 0 without a loss function. */
  loss: number;
  /** What the batch counts for in a mean of losses: its rows, unless the loss has a `weight` of its own. */
  weight: number;
  predictions: NdArray;
  targets: NdArray;
}

export interface EvalStep extends StepControls {
  (engine: StepEngine, batch: SupervisedBatch): EvalOutput;
}

export interface PredictStep extends StepControls {
  (engine: StepEngine, batch: InputBatch): NdArray;
}

/** An Engine's step that runs a model in inference mode, and gives what metrics need. */
export function createEvalStep({ model, loss, ...options }: EvalStepOptions): EvalStep {
  checkModel(model);
  const graphs = new StepGraphs(options);
  const evaluate = graphs.add('evaluation', (batch: unknown) => {
    const { x, y } = toTensors(batch) as Record<'x' | 'y', tf.Tensor>;
    const predictions = forward(model, x, false);
    return { loss: loss?.(predictions, y) ?? 0, weight: loss?.weight?.(y) ?? rowsOf(x), predictions, targets: y };
  });
  return graphs.equip((engine: StepEngine, batch: SupervisedBatch): EvalOutput => {
    const parts = inputsAndTargetsOf(batch);
    if (rowsOf(parts) === 0) return { loss: 0, weight: 0, predictions: NO_ROWS, targets: NO_ROWS };
    return runOnArrays(evaluate, parts, evaluationStream(engine)) as EvalOutput;
  }, {});
}

/** An Engine's step that gives a model's predictions for a batch, which needs no targets. */
export function createPredictStep({ model, ...options }: Omit<EvalStepOptions, 'loss'>): PredictStep {
  checkModel(model);
  const graphs = new StepGraphs(options);
  const predict = graphs.add('prediction', (x: unknown) => forward(model, toTensors(x) as tf.Tensor, false));
  return graphs.equip((_engine: StepEngine, batch: InputBatch): NdArray => {
    const x = inputsOf(batch);
    if (rowsOf(x) === 0) return NO_ROWS;
    return runOnArrays(predict, x, predictionStream()) as NdArray;
  }, {});
}
