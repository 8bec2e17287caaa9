import { reachLayers } from '#platform/base/reach-layers';

/** The functions that take the place of tfjs's own in the namespace that `installPatches` gives. */
export const replaced: Record<string, unknown> = {};

export function replaceFunctions(functions: object): void {
  reachLayers(Object.assign(replaced, functions));
}
