export { findGpu, startOnnx } from '#platform/start/start';
export type { OnnxExecutor } from './running/executor.ts';
export { ONNX_VERSION, type Gpu, type OnnxOptions } from './running/options.ts';
