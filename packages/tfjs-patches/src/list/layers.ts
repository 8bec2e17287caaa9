import { stockClass } from '../base/patch.ts';
import { gelu } from '../graph-ops/layer-ops.ts';
import { repairConvolutions } from '../layers/convolution.ts';
import { honourResetAfter } from '../layers/gru-reset-after.ts';
import { repairNormalization } from '../layers/normalization.ts';
import { repairRecurrentDropout } from '../layers/recurrent-dropout.ts';
import { fuseRecurrentLayers } from '../layers/recurrent.ts';
import type { Patch } from './patch.ts';

export const layerPatches: Patch[] = [
  {
    name: 'gelu',
    changes: 'The activation `gelu` and its gradient are one op each.',
    why: 'Stock takes many.',
    install: () => (stockClass<{ apply: typeof gelu }>('gelu').prototype.apply = gelu),
  },
  {
    name: 'normalization-layers',
    changes:
      '`layerNormalization` and `batchNormalization` take a few ops at any size, and any rank. A frozen batch norm uses its moving statistics, and keeps them.',
    why: 'Stock tiles the weights, refuses rank 5, and goes on moving the statistics of a frozen layer.',
    install: repairNormalization,
  },
  {
    name: 'convolution-layers',
    changes:
      "`conv1d` honours `'causal'` padding, and `depthwiseConv2d` its `dilationRate`. `groups`, `outputPadding`, a dilated transposed convolution, and `'channelsFirst'` in `conv1d` and `separableConv2d` are refused.",
    why: 'Stock ignores these options, or throws.',
    install: repairConvolutions,
  },
  {
    name: 'recurrent-dropout',
    changes: "A recurrent cell's dropout masks are freed when the sequence ends, and drawn afresh.",
    why: 'The cells of a stock `rnn` layer keep their first masks for ever.',
    install: repairRecurrentDropout,
  },
  {
    name: 'recurrent-layers',
    changes: 'A recurrent layer with a stock cell is one op forward and one backward.',
    why: 'Stock runs dozens of ops for each step of the sequence.',
    install: fuseRecurrentLayers,
  },
  {
    name: 'gru-reset-after',
    changes: '`gru` and `gruCell` take `resetAfter`, the form that Keras and PyTorch use by default.',
    why: 'Stock refuses it.',
    install: honourResetAfter,
  },
];
