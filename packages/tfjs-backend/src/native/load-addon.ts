import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/** Loads the addon, which registers the backend 'tensorflow'. Throws one short message, with the cure, if it cannot. */
export function loadAddon(): void {
  // Node 23 removed these two, and the addon's JavaScript calls them.
  Object.assign(require('node:util'), { isNullOrUndefined: (value: unknown) => value == null, isArray: Array.isArray });
  require('@tensorflow/tfjs-node-gpu');
}
