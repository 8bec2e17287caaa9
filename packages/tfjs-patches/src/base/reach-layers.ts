import { createRequire } from 'node:module';

/** Makes stock layers and initializers call these functions in place of tfjs's own. */
export function reachLayers(functions: object): void {
  // tfjs-layers looks each op up in these exports when it calls it.
  const requireAsTfjs = createRequire(createRequire(import.meta.url).resolve('@tensorflow/tfjs'));
  Object.assign(requireAsTfjs('@tensorflow/tfjs-core'), functions);
}
