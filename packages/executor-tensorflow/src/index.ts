export type { AddonTensor, Binding, OpAttribute } from './addon/binding.ts';
export { loadAddon } from './addon/load-addon.ts';
export { mendBinding } from './addon/mend-binding.ts';
export { runOnAddon } from './addon/run-on-addon.ts';
export { KernelExecutor } from './kernels/kernel-executor.ts';
export { TensorFlowExecutor } from './running/executor.ts';
export { setupHome } from './setup/installation.ts';
export { findKernels } from './setup/kernels.ts';
export { missingForGpu } from './setup/missing-for-gpu.ts';
