export { XlaExecutor, type XlaOptions } from './executor.ts';
export { findPlugin } from './pjrt/find-plugin.ts';
export type { Precision } from './stablehlo/writer.ts';
