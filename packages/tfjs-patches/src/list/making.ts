import { refuseUnknownOptions } from '../layers/options.ts';
import { refuseUnknownPartOptions } from '../layers/part-options.ts';
import { replaceModelLoading } from '../models/from-config.ts';
import type { Patch } from './patch.ts';

/** It replaces how some layers are made, so it comes before the patches that add to that. */
export const loadingPatch: Patch = {
  name: 'model-loading',
  changes:
    'A loaded model shares the layers that the saved one shared, and calls them in the same order. A configuration that cannot be wired is an error.',
  why: 'Stock can swap the calls of a shared layer, and loops for ever on such a configuration.',
  install: replaceModelLoading,
};

/** It comes after the patches that add options. */
export const optionsPatch: Patch = {
  name: 'unknown-options',
  changes:
    'Layers, initializers, regularizers and constraints refuse an option that they do not know, and suggest the nearest name.',
  why: 'Stock drops it without a word.',
  install() {
    refuseUnknownOptions();
    refuseUnknownPartOptions();
  },
};
