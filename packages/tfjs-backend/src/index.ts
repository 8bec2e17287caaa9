export { compile, type Compiled } from './compile/compile.ts';
export type { CompileOptions, CompilerState } from './compile/step-compiler.ts';
export { readBack } from './compile/running/buffers.ts';
export { toArrays, toTensors, type ArraysOf, type TensorsOf } from './data/convert.ts';
export { fromDataset } from './data/from-dataset.ts';
export { tensorScope } from './data/tensor-scope.ts';
export * from './layers/index.ts';
export { maskOf } from '@x/tfjs-patches';
export { isTraining } from '@x/tfjs-patches/internal';
export * from './losses/index.ts';
export { broadcastWeights } from './models/broadcast-weights.ts';
export type { AnyModel, FunctionModel, Model, MultiFunctionModel, OneOrMany, Weights } from './models/model.ts';
export { namedVariables } from './models/named-variables.ts';
export { loadModel, type LoadModelOptions } from './keras/load-model.ts';
export { saveModel } from './models/save-model.ts';
export { weightState, type WeightState, type WeightStateOptions } from './models/variable-state.ts';
export * from './modules/index.ts';
export { Adam, AdamW, type AdamOptions } from './optimizers/adam.ts';
export { Ema } from './optimizers/ema.ts';
export {
  Optimizer,
  type OptimizerOptions,
  type OptimizerState,
  type ParamGroup,
  type ParamGroupOptions,
  type WeightUpdate,
} from './optimizers/optimizer.ts';
export { RMSprop, type RMSpropOptions } from './optimizers/rmsprop.ts';
export { SGD, type SGDOptions } from './optimizers/sgd.ts';
export { SparseAdam, type SparseAdamOptions } from './optimizers/sparse-adam.ts';
export { withRandomStep } from './random/stream.ts';
export { getRuntime, useRuntime, type Runtime, type RuntimeOptions } from './runtime/use-runtime.ts';
export type { LayersModel, Tensor } from './runtime/tfjs-types.ts';
export type { BatchPart, InputBatch, SupervisedBatch } from './steps/batch.ts';
export {
  createEvalStep,
  createPredictStep,
  type EvalOutput,
  type EvalStep,
  type EvalStepOptions,
  type ObjectiveEvalStepOptions,
  type PredictStep,
  type PredictStepOptions,
} from './steps/create-eval-step.ts';
export { createStep, type Step } from './steps/create-step.ts';
export { createTrainStep, type TrainOutput, type TrainStep, type TrainStepState } from './steps/create-train-step.ts';
export { logValue, takeLoggedValues, type LoggedValues } from './steps/log-value.ts';
export type { OutputReport, StepDetails } from './steps/step-output.ts';
export type { StepControls, StepEngine, StepOptions } from './steps/step-graphs.ts';
export type { ObjectiveStepOptions, SupervisedStepOptions, UpdateOptions } from './steps/train-step-options.ts';
