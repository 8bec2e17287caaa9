// For the other packages of @x/train. Nothing here is kept from one release to the next, and none of it loads ONNX Runtime.
export * from './format/index.ts';
export { lowerGraph, type Lowered } from './lowering/lower-graph.ts';
