export { TensorFlowExecutor } from './running/executor.ts';
