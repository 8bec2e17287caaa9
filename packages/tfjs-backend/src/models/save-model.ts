import * as tf from '@tensorflow/tfjs';
import { getRank } from '@x/distributed';
import { fileBeside, joinPath, readBytes, writeAtomically } from '@x/platform';
import { stockDifferences } from '@x/tfjs-patches/internal';

const WEIGHTS_FILE = 'weights.bin';

/** The warning about stock TensorFlow.js names at most this many layers. */
const MAX_NAMED = 10;

const warnings = new WeakMap<tf.LayersModel, string>();

function warnUnlessPortable(model: tf.LayersModel): void {
  const layers = [...stockDifferences(model)].map(([name, reasons]) => `layer ${name} (${reasons.join('; ')})`);
  const more = layers.length > MAX_NAMED ? `, and ${layers.length - MAX_NAMED} more` : '';
  const warning =
    'Stock TensorFlow.js cannot load this model, or predicts otherwise from it, because of ' +
    `${layers.slice(0, MAX_NAMED).join(', ')}${more}. Call useRuntime in the program that loads it.`;
  if (layers.length > 0 && warnings.get(model) !== warning) console.warn(warning);
  warnings.set(model, warning);
}

/**
 * Writes `model.json` and its weights into a folder, on rank zero, in the format of `tf.loadLayersModel`. It warns, once
 * for each model, if stock TensorFlow.js would refuse the file or predict otherwise from it.
 */
export async function saveModel(model: tf.LayersModel, dir: string): Promise<void> {
  if (typeof model?.save !== 'function') {
    throw new TypeError(
      'saveModel takes a tf.LayersModel, since it saves the layers too. A model that is code, such as { variables, forward } ' +
        'or a Module, has only weights to save: use saveSafetensors(file, weightState(model).stateDict()), or exportOnnx. ' +
        'For one from loadPretrained, use savePretrained.',
    );
  }
  if (getRank() > 0) return;
  await model.save({
    async save({ weightSpecs, weightData, ...description }) {
      const weightsManifest = [{ paths: [WEIGHTS_FILE], weights: weightSpecs }];
      await writeAtomically(joinPath(dir, WEIGHTS_FILE), [new Uint8Array(tf.io.CompositeArrayBuffer.join(weightData))]);
      const json = JSON.stringify({ ...description, weightsManifest });
      await writeAtomically(joinPath(dir, 'model.json'), [new TextEncoder().encode(json)]);
      return { modelArtifactsInfo: { dateSaved: new Date(), modelTopologyType: 'JSON' } };
    },
  });
  warnUnlessPortable(model);
}

/** Reads a folder that `saveModel` or `model.save` wrote, on any backend. That of `@x/train` reads Keras files too. */
export async function loadModel(dir: string): Promise<tf.LayersModel> {
  const bytes = await readBytes(joinPath(dir, 'model.json')).catch((cause: Error & { code?: string }) => {
    if (cause.code !== 'ENOTDIR') throw cause;
    throw new Error(`${dir} is a file. To read one, import loadModel from @x/train or @x/model-io.`, { cause });
  });
  const json = JSON.parse(new TextDecoder().decode(bytes)) as tf.io.ModelJSON;
  const artifacts = await tf.io.getModelArtifactsForJSON(json, async (manifest) => {
    const files = await Promise.all(
      manifest
        .flatMap(({ paths }) => paths)
        .map((path) => fileBeside(joinPath(dir, 'model.json'), path).then(readBytes)),
    );
    return [manifest.flatMap(({ weights }) => weights), files.map((bytes) => new Uint8Array(bytes).buffer)];
  });
  return tf.loadLayersModel(tf.io.fromMemory(artifacts));
}
