import { repairSavedLoss } from '../layers/saved-loss.ts';
import { keepStatesInVariables } from '../layers/stateful.ts';
import { repairSubLayers } from '../layers/sub-layers.ts';
import { repairTrainable } from '../layers/trainable.ts';
import { repairGetWeights, repairWeightLists } from '../layers/weight-lists.ts';
import { moveConstraints } from '../models/constraints.ts';
import { replaceExecution } from '../models/execution.ts';
import { markSharedLayers } from '../models/shared-layers.ts';
import { repairWeightNames } from '../models/weight-names.ts';
import type { Patch } from './patch.ts';

export const modelPatches: Patch[] = [
  {
    name: 'model-execution',
    changes:
      'A model calls each layer once, with the arguments that it was wired with, such as `training`. `fit` and `evaluate` leave padding out of losses and metrics. A sequential model predicts with the layers that it has now.',
    why: "Stock ignores those arguments, calls a layer once for each of its outputs, hands one layer's initial state to the next, and keeps running a layer that `pop` removed.",
    install: replaceExecution,
  },
  {
    name: 'constraints',
    changes: 'Constraints apply after each step of `fit`. Setting or loading weights leaves them as they are given.',
    why: 'Stock applies them only when weights are set, so a model can load with other weights than it was saved with.',
    install: moveConstraints,
  },
  {
    name: 'shared-layers',
    changes: 'A layer that several sub-models share is marked as one in the saved configuration.',
    why: 'Stock writes it as separate layers.',
    install: markSharedLayers,
  },
  {
    name: 'weight-names',
    changes:
      'Each weight is saved once, under a name of its own, also where layers in different sub-models have the same name.',
    why: 'Stock cannot load such a file.',
    install: repairWeightNames,
  },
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
