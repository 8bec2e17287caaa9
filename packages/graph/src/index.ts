export { Builder, type Operand, type ScanBody, type Turn, type Value } from './core/builder.ts';
export {
  allocate,
  NodeError,
  type Elements,
  type Executor,
  type Outcome,
  type Program,
  type Stored,
} from './core/executor.ts';
export { valueTypes, type Attrs, type DType, type Graph, type GraphNode, type Type } from './core/graph.ts';
export { printGraph } from './core/print.ts';
export { sameShape, sizeOf, type Shape } from './core/shapes.ts';
export type { Attention } from './ops/composites/network.ts';
export type { Recurrence } from './ops/composites/recurrent.ts';
export type { Resize } from './ops/composites/resize.ts';
export type { Scan } from './ops/composites/structure.ts';
export type { Convolution, Pooling, Sliding } from './ops/primitives.ts';
export { expand, inferTypes, isComposite, type CompositeName, type OpName, type PrimitiveName } from './ops/table.ts';
export { GraphBuilder } from './passes/graph-builder.ts';
export { optimize, type Takes } from './passes/optimize.ts';
