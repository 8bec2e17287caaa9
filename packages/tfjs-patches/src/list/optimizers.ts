import { repairAdamaxWeights } from '../optimizers/adamax-weights.ts';
import { repairMomentsByName } from '../optimizers/moments-by-name.ts';
import { repairRates } from '../optimizers/rates.ts';
import type { Patch } from './patch.ts';

export const optimizerPatches: Patch[] = [
  {
    name: 'optimizer-rates',
    changes: 'Assigning `learningRate` or `momentum` on a `tf.train` optimizer takes effect.',
    why: 'Stock SGD and Momentum ignore it.',
    install: repairRates,
  },
  {
    name: 'adamax-weights',
    changes: "Adamax's moments can be saved and restored.",
    why: 'Stock throws.',
    install: repairAdamaxWeights,
  },
  {
    name: 'moments-by-name',
    changes: "The moments of a `tf.train` optimizer go by the variable's name.",
    why: 'Stock goes by the place in the list, so with another list they reach the wrong variable.',
    install: repairMomentsByName,
  },
];
