import { createRequire } from 'node:module';

/** The functions that take the place of tfjs's own in the namespace that `installPatches` gives. */
export const replaced: Record<string, unknown> = {};

export function replaceFunctions(functions: object): void {
  Object.assign(replaced, functions);
  // tfjs-layers looks each op up in these exports when it calls it.
  const requireAsTfjs = createRequire(createRequire(import.meta.url).resolve('@tensorflow/tfjs'));
  Object.assign(requireAsTfjs('@tensorflow/tfjs-core'), functions);
}
