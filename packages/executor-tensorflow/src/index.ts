export { KernelExecutor } from './kernels/kernel-executor.ts';
export { TensorFlowExecutor } from './running/executor.ts';
export { findKernels, type InstructionSet, type Kernels } from './setup/kernels.ts';
