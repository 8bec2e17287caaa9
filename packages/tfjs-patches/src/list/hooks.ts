import { hookStockDraws } from '../hooks/draws.ts';
import { hookKernelCalls } from '../hooks/kernels.ts';
import { hookLayerCalls } from '../hooks/layers.ts';
import { hookTensorLifetimes } from '../hooks/tensors.ts';
import { hookVariables } from '../hooks/variables.ts';
import type { Patch } from './patch.ts';

export const hookPatches: Patch[] = [
  {
    name: 'variable-hooks',
    changes: 'A runtime hears when a variable is made, read, assigned or freed.',
    why: "A compiled step keeps the variables' values in its executor.",
    install: hookVariables,
  },
  {
    name: 'tensor-hooks',
    changes: 'A runtime hears of tensors that are made outside of `tidy`, and of data that is freed.',
    why: "It frees a batch's tensors, and the executor's copies.",
    install: hookTensorLifetimes,
  },
  {
    name: 'kernel-hooks',
    changes: 'A runtime hears of each kernel. The list that an op gives may be changed.',
    why: 'A compiled step must learn of the kernels that a program registers itself. In stock, reordering it falsifies gradients.',
    install: hookKernelCalls,
  },
  {
    name: 'layer-hooks',
    changes:
      "A runtime surrounds each call of a layer. A layer that is called without `training` takes its caller's mode.",
    why: 'A compiled step skips stock layers, and names the layer in an error. Stock runs such a layer for inference.',
    install: hookLayerCalls,
  },
  {
    name: 'draw-hooks',
    changes: "A runtime hears of stock's own random ops.",
    why: 'They follow no seed, so a step refuses them.',
    install: hookStockDraws,
  },
];
