export { maskOf } from './base/mask.ts';
export { installPatches } from './install.ts';
export type { Patch } from './list/patch.ts';
export type { ActivationName, PatchedTfjs } from './patched-types.ts';
export { patches } from './patches.ts';
