// These exports are for the other packages of @x/train, and may change in any release.
export { recordGraph, type RecordedGraph } from './compile/record-graph.ts';
export { skippable } from './compile/skipping/region.ts';
export { attach } from './models/attachments.ts';
export { trainableFlags } from './models/trainable-flags.ts';
export { attend, type AttendOptions } from './layers/attend.ts';
export { moveToExecutor } from './compile/step-compiler.ts';
