import { realpathSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { sep } from 'node:path';
import util from 'node:util';
import { currentInstallation, findAddon } from '../setup/addon-package.ts';
import { SETUP_COMMAND } from '../setup/installation.ts';
import { shieldFromSignals } from '../library/shield-from-signals.ts';

const require = createRequire(import.meta.url);
let isLoaded = false;

/**
 * Loads the addon, which registers the backend 'tensorflow'. Throws one short message, with the cure, if it cannot.
 * The addon may lie outside the project, so `requireTfjs` gives it the project's TensorFlow.js.
 */
export function loadAddon(requireTfjs: (name: string) => unknown): void {
  if (isLoaded) return;
  const addon = findAddon();
  const installation = currentInstallation();
  if (!addon || !installation) throw new Error(`Native TensorFlow is not set up. Run \`${SETUP_COMMAND}\`.`);

  process.env.TF_CPP_MIN_LOG_LEVEL ??= '2';
  try {
    shieldFromSignals();
    // First, so that a failure leaves no kernels registered.
    require(installation.binding);
    requireWithSubstitutes(realpathSync(addon), {
      '@tensorflow/tfjs': requireTfjs('@tensorflow/tfjs'),
      '@tensorflow/tfjs-core': requireTfjs('@tensorflow/tfjs-core'),
      '@mapbox/node-pre-gyp': { find: () => installation.binding },
      // Node 22 deprecates the last two, and Node 23 drops one.
      util: { promisify: util.promisify, isArray: Array.isArray, isNullOrUndefined: (value: unknown) => value == null },
    });
  } catch (error) {
    const reason = (error as Error).message.split('\n')[0];
    throw new Error(`Native TensorFlow does not load (${reason}). Run \`${SETUP_COMMAND}\`.`, { cause: error });
  }
  isLoaded = true;
}

/** Loads a package whose own files get `substitutes` in place of the modules of those names. */
function requireWithSubstitutes(folder: string, substitutes: Record<string, unknown>): void {
  const original = Module.prototype.require;
  Module.prototype.require = function (this: Module, id: string): unknown {
    const isSubstituted = Object.hasOwn(substitutes, id) && this.filename.startsWith(folder + sep);
    return isSubstituted ? substitutes[id] : original.call(this, id);
  };
  try {
    require(folder);
  } finally {
    Module.prototype.require = original;
  }
}
