export { lowerGraph, type Lowered, type LoweringOptions } from './lower-graph.ts';
export type { Guard, Target } from './lowering.ts';
