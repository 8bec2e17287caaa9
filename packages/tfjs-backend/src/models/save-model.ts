import * as tf from '@tensorflow/tfjs';
import { getRank } from '@x/distributed';
import { joinPath, readBytes, writeAtomically } from '@x/platform';

const WEIGHTS_FILE = 'weights.bin';

/** Writes `model.json` and its weights into a folder, on rank zero, as stock `tf.loadLayersModel` reads them. */
export async function saveModel(model: tf.LayersModel, dir: string): Promise<void> {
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
}

/** Reads a folder that `saveModel` or `model.save` wrote, on any backend. */
export async function loadModel(dir: string): Promise<tf.LayersModel> {
  const json = JSON.parse(new TextDecoder().decode(await readBytes(joinPath(dir, 'model.json')))) as tf.io.ModelJSON;
  const artifacts = await tf.io.getModelArtifactsForJSON(json, async (manifest) => {
    const files = await Promise.all(
      manifest.flatMap(({ paths }) => paths).map((path) => readBytes(joinPath(dir, path))),
    );
    return [manifest.flatMap(({ weights }) => weights), files.map((bytes) => new Uint8Array(bytes).buffer)];
  });
  return tf.loadLayersModel(tf.io.fromMemory(artifacts));
}
