export { loadAdapter } from './folder/load-adapter.ts';
export { loadPretrained, type LoadPretrainedOptions } from './folder/load-pretrained.ts';
export { savePretrained } from './folder/save-pretrained.ts';
export { generate, type GenerateOptions } from './generate/generate.ts';
export type { PretrainedInputs } from './model/inputs.ts';
export type { Pretrained, PretrainedModel } from './model/pretrained-model.ts';
export type { Pooling } from './model/sentence-pooling.ts';
export type { HeadKind } from './parts/architecture.ts';
