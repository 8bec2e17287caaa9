import { repairSavedLoss } from '../layers/saved-loss.ts';
import { keepStatesInVariables } from '../layers/stateful.ts';
import { repairSubLayers } from '../layers/sub-layers.ts';
import { repairTrainable } from '../layers/trainable.ts';
import { repairGetWeights, repairWeightLists } from '../layers/weight-lists.ts';
import type { Patch } from './patch.ts';

export const modelPatches: Patch[] = [
  {
    name: 'trainable',
    changes:
      '`trainable` reaches every layer and variable inside a layer or model, so `minimize` with no list of variables leaves frozen layers alone.',
    why: 'Stock leaves the variables of nested and recurrent layers trainable.',
    install: repairTrainable,
  },
  {
    name: 'weight-lists',
    changes:
      'The order of `weights` does not depend on what is frozen. Regularizers of recurrent layers and nested models count.',
    why: 'Stock `setWeights` swaps layers after one is frozen, and stock training drops those penalties.',
    install: repairWeightLists,
  },
  {
    name: 'get-weights',
    changes: '`getWeights()` gives copies, which you dispose.',
    why: 'Stock gives the variables, which training goes on changing.',
    install: repairGetWeights,
  },
  {
    name: 'sub-layers',
    changes:
      'Layers in the fields of a custom layer, directly or up to three arrays, objects or Maps deep, are trained, frozen and saved, and named by their field.',
    why: 'Stock leaves them out of `model.weights`.',
    install: repairSubLayers,
  },
  {
    name: 'stateful-states',
    changes: "A stateful layer's states are variables.",
    why: 'Stock keeps new tensors at each step, and in training never frees the old.',
    install: keepStatesInVariables,
  },
  {
    name: 'saved-loss',
    changes:
      'A model that was saved with a function of `tf.losses` or `tf.metrics` as its loss trains on. With another function it says how to compile it again.',
    why: 'Stock cannot train such a model after loading.',
    install: repairSavedLoss,
  },
];
