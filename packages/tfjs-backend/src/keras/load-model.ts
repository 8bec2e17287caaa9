import type * as tf from '@tensorflow/tfjs';
import { checkOptionsObject } from '@x/options';

/** What `loadModel` takes besides the file. */
export interface LoadModelOptions {
  /**
   * Layers for what a Keras file holds as Python code, such as a `Lambda` or a class of the author's. A key is a layer's
   * name or its class. Its function is given the layer's configuration as the file has it, and makes a new layer.
   */
  layers?: Readonly<Record<string, (config: Record<string, unknown>) => tf.layers.Layer>>;
}

/**
 * Reads a layers model from a folder that `saveModel` wrote or its `model.json`, from a conversion of a Keras 2 or 3 model,
 * or from a `.keras` or an `.h5` file, which may also be given as bytes. Nothing in a file is run.
 */
export async function loadModel(source: string | Uint8Array, options: LoadModelOptions = {}): Promise<tf.LayersModel> {
  // `paths.map(loadModel)` passes an index.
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
