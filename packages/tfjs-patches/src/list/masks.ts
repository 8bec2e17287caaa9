import { maskSoftmax, requireSoftmaxAxis } from '../layers/activations.ts';
import { mergeMasks } from '../masks/merges.ts';
import { maskRecurrentOutputs, maskWrappers } from '../masks/sequences.ts';
import { makeMasksTravel } from '../masks/travel.ts';
import type { Patch } from './patch.ts';

export const maskPatches: Patch[] = [
  {
    name: 'travelling-masks',
    changes:
      'A mask travels with its tensor, through nested models and calls of `apply`, and ends where the time axis ends. A stock layer that ignores one is held to one padded length.',
    why: 'Stock hands the last mask that it met to every later layer, on any branch, and loses masks at nested models.',
    install: makeMasksTravel,
  },
  {
    name: 'merged-masks',
    changes: 'Masks pass through the merge layers, by the rule that `mergeMasks` names.',
    why: "Stock ignores the last input's mask, and gives the result a wrong shape.",
    install: mergeMasks,
  },
  {
    name: 'masked-softmax',
    changes: 'The softmax layer leaves padding out along a masked axis.',
    why: 'Stock lines the mask up with the wrong axes.',
    install: maskSoftmax,
  },
  {
    name: 'softmax-axis',
    changes: 'A new softmax layer over more than two axes needs its `axis`.',
    why: 'Stock takes the second axis, and Keras the last.',
    install: requireSoftmaxAxis,
  },
  {
    name: 'masked-recurrence',
    changes:
      'Padding at the start of a sequence gives zeros. Recurrent layers take `zeroOutputForMask`, and honour `inputDim` and `inputLength`. `convLstm2d` takes a mask of steps.',
    why: 'Stock repeats the initial state, and ignores or refuses the rest.',
    install: maskRecurrentOutputs,
  },
  {
    name: 'masked-wrappers',
    changes: 'A bidirectional layer gives zeros at padding. `timeDistributed` gives each step its own part of a mask.',
    why: 'Stock repeats the last output, and hands each step the whole mask.',
    install: maskWrappers,
  },
];
