import { enginePatches } from './list/engine.ts';
import { hookPatches } from './list/hooks.ts';
import { layerPatches } from './list/layers.ts';
import { loadingPatch, optionsPatch } from './list/making.ts';
import { maskPatches } from './list/masks.ts';
import { modelPatches } from './list/models.ts';
import { opPatches } from './list/ops.ts';
import { optimizerPatches } from './list/optimizers.ts';
import type { Patch } from './list/patch.ts';

/** Every change that is made to TensorFlow.js, in the order of installing: a later one may wrap an earlier one. */
export const patches: readonly Patch[] = [
  ...enginePatches,
  ...opPatches,
  loadingPatch,
  ...layerPatches,
  ...maskPatches,
  ...modelPatches,
  optionsPatch,
  ...optimizerPatches,
  ...hookPatches,
];
