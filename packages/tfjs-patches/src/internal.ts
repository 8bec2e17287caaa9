// For the other packages of @x/train. Nothing here is kept from one release to the next.
export { engine, offTape, untaped, type TapeNode } from './base/engine.ts';
export { setHooks, type Hooks } from './base/hooks.ts';
export { alignedMask, setMask } from './base/mask.ts';
export { asFloat, asMatrix, reshaped } from './base/shapes.ts';
export { eagerBuilder } from './graph-ops/eager-builder.ts';
export { GRAPH_OP, graphOp, graphOps, withGradient, type GraphOpAttrs } from './graph-ops/graph-op.ts';
export { gelu, normalizeChannels, normalizeRows } from './graph-ops/layer-ops.ts';
export { hasStockGradient, repairKernelsOf } from './kernels/registry.ts';
export { onlyInput, inputShapes, lastSize } from './layers/layer-inputs.ts';
export { subLayers } from './layers/layer-tree.ts';
export { described, parsed, SHARED_OPTIONS } from './layers/options.ts';
export { recurrentStates } from './layers/stateful.ts';
export { isStockCode, trustClasses } from './layers/stock-code.ts';
export { stockLayers } from './layers/stock-layers.ts';
export { stockDifferences } from './portability/stock-differences.ts';
export { dropoutMask } from './random/dropout.ts';
export { gradientsOfEach } from './tape/gradients.ts';
