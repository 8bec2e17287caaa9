import * as tf from '@tensorflow/tfjs';
import { getRank } from '@x/distributed';
import { joinPath, writeAtomically } from '@x/platform';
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
 * Writes `model.json` and its weights into a folder, on rank zero, in the format of `tf.loadLayersModel`. It warns,
 * once for each model, if stock TensorFlow.js would refuse the file or give other predictions.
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
