export { CpuExecutor, type CpuOptions } from './executor.ts';
export { KERNELS_VERSION } from './instructions/description.ts';
export type { InstructionSet } from './library/library.ts';
