import type * as tf from '@tensorflow/tfjs';
import { checkOptionsObject } from '@x/options';

/** What `loadModel` takes besides the file. */
export interface LoadModelOptions {
  /**
   * Replacements for layers that are Python code, such as a `Lambda` or a custom class, by layer name or class name.
   * Each function is given the layer's configuration from the file, and must return a new layer.
   */
  layers?: Readonly<Record<string, (config: Record<string, unknown>) => tf.layers.Layer>>;
}

/**
 * Loads a layers model from a folder that `saveModel` wrote, a `model.json` (also one converted from Keras 2 or 3), or
 * a `.keras` or `.h5` file. The last two may also be given as bytes. No code in a file is ever run.
 */
export async function loadModel(source: string | Uint8Array, options: LoadModelOptions = {}): Promise<tf.LayersModel> {
  // A number is ignored as `options`, because `paths.map(loadModel)` passes an index there.
  const given = typeof options === 'number' ? {} : options;
  checkOptionsObject('loadModel', given, ['layers']);
  const { layers = {} }: LoadModelOptions = given;
  if (typeof source !== 'string' && !(source instanceof Uint8Array))
    throw new TypeError('loadModel takes a path, or the bytes of a file as a Uint8Array.');
  const odd = Object.keys(layers).find((name) => typeof layers[name] !== 'function');
  if (odd !== undefined) throw new TypeError(`layers.${odd} must be a function that makes a layer.`);
  const { readModel } = await import('./read-model.ts');
  return readModel(source, layers);
}
