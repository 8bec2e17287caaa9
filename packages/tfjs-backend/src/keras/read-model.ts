import * as tf from '@tensorflow/tfjs';
import { fileBeside, joinPath, listFolder, readBytes } from '@x/platform';
import { getRuntime } from '../runtime/use-runtime.ts';
import { buildModel } from './build-model.ts';
import { ARCHIVE_FILES, readArchive } from './formats/archive.ts';
import { readConversion } from './formats/conversion.ts';
import { readLegacy } from './formats/legacy.ts';
import { readManifest } from './formats/manifest.ts';
import { isHdf5 } from './hdf5/read-hdf5.ts';
import { isObject, parseJson } from './json.ts';
import { registerKerasLayers } from './layers/register.ts';
import type { SuppliedLayers } from './translate/translate.ts';

type Model = tf.LayersModel;

/** Each pattern recognizes, by a name in it, a folder that `loadModel` cannot open. The message says what to do. */
const OTHER_FOLDERS: [RegExp, string][] = [
  [
    /^saved_model\.pb$/,
    "It is a SavedModel, which holds a graph. Load it in Keras, and save it with model.save('model.keras').",
  ],
  [/^adapter_config\.json$/, 'It is a PEFT adapter. Open its base with loadPretrained, and then call loadAdapter.'],
  [/\.(keras|h5)$/, 'It is a folder with a Keras file in it. Pass the path of the file, FILE.'],
  [/^(model.*\.safetensors|pytorch_model.*\.bin)$/, 'It is a Hugging Face model. Open it with loadPretrained.'],
  [/(^|\.)onnx$/, 'It holds an ONNX model, at FILE. Open the .onnx file with importOnnx.'],
  [
    /\.safetensors$/,
    'It holds weights and no model, as a folder of checkpoints does. Build the model, and load FILE into it.',
  ],
  [/^model$/, 'It is not itself a model, but FILE may be.'],
];

const codeOf = (error: unknown): unknown => (error as { code?: unknown }).code;

/** A file's bytes, or undefined if the path is not that of a file. */
const readIfFile = (path: string): Promise<Uint8Array | undefined> =>
  readBytes(path).catch((error) =>
    ['ENOENT', 'ENOTDIR', 'EISDIR'].includes(codeOf(error) as string) ? undefined : Promise.reject(error),
  );

function hasRuntime(): boolean {
  try {
    return Boolean(getRuntime());
  } catch {
    return false;
  }
}

async function fromJson(bytes: Uint8Array, path: string | undefined, supplied: SuppliedLayers): Promise<Model> {
  const json = parseJson(bytes, 'It');
  const { modelTopology: topology, userDefinedMetadata: metadata } = json;
  if (json.format === 'graph-model' || (isObject(topology) && 'node' in topology)) {
    throw new Error(
      'It is a graph model, which has no layers to train. Convert it as a layers model, or run it as a frozen base with tf.loadGraphModel.',
    );
  }
  if (!isObject(topology)) throw new Error('It has no modelTopology, so it is not the model.json of a layers model.');
  if (path === undefined) throw new Error('A model.json needs the files beside it. Pass its path.');
  const read = (name: string): Promise<Uint8Array> => fileBeside(path, name).then(readBytes);
  const manifest = json.weightsManifest == null ? undefined : await readManifest(json.weightsManifest, read);
  // TensorFlow.js's loader reads its own files. It is also the fallback if there is no runtime or there are no weights.
  if (String(topology.keras_version).startsWith('tfjs') || !hasRuntime() || !manifest) {
    if (Object.keys(supplied).length > 0)
      throw new Error('The option layers is for Keras files with weights, once useRuntime has been called.');
    registerKerasLayers();
    return tf.loadLayersModel(tf.io.fromMemory({ ...json, weightSpecs: manifest?.specs, weightData: manifest?.data }));
  }
  const model = buildModel(readConversion(topology, manifest.weights), supplied);
  if (isObject(metadata)) model.setUserDefinedMetadata(metadata);
  return model;
}

async function fromFile(bytes: Uint8Array, path: string | undefined, supplied: SuppliedLayers): Promise<Model> {
  const start = new TextDecoder().decode(bytes.subarray(0, 200)).trimStart();
  if (start.startsWith('{')) return fromJson(bytes, path, supplied);
  getRuntime();
  if (isHdf5(bytes)) return buildModel(readLegacy(bytes), supplied);
  if (start.startsWith('PK')) {
    const { unzip } = await import('./formats/unzip.ts');
    return buildModel(readArchive(await unzip(bytes, ARCHIVE_FILES)), supplied);
  }
  if (start.startsWith('version https://git-lfs'))
    throw new Error('It is a Git LFS pointer. Fetch the file itself with git lfs pull.');
  if (path?.endsWith('.onnx')) throw new Error('Open an ONNX file with importOnnx.');
  if (path?.endsWith('.safetensors'))
    throw new Error('It holds weights and no model. For a Hugging Face model, give loadPretrained its folder.');
  throw new Error(bytes.length === 0 ? 'It is empty.' : 'It is not a .keras file, an .h5 file or a model.json.');
}

async function fromPath(path: string, supplied: SuppliedLayers): Promise<Model> {
  for (const file of [path, joinPath(path, 'model.json')]) {
    const bytes = await readIfFile(file);
    if (bytes) return fromFile(bytes, file, supplied);
  }
  const config = joinPath(path, 'config.json');
  if ((await readIfFile(joinPath(path, 'metadata.json'))) && (await readIfFile(config))) {
    const files = await Promise.all(
      ARCHIVE_FILES.map(async (name) => [name, await readBytes(await fileBeside(config, name))] as const),
    );
    return buildModel(readArchive(new Map(files)), supplied);
  }
  const names = await listFolder(path).catch((): string[] => []);
  const kind = OTHER_FOLDERS.find(([pattern]) => names.some((name) => pattern.test(name)));
  const listed = names.slice(0, 8).join(', ') + (names.length > 8 ? ', and more' : '');
  const file =
    kind &&
    joinPath(
      path,
      names.find((name) => kind[0].test(name))!,
    );
  const message =
    kind?.[1].replace('FILE', () => file!) ??
    (names.length > 0
      ? `The folder has neither a model.json nor an unpacked .keras file. It holds ${listed}.`
      : 'There is no such file, and no such folder with a model.json or an unpacked .keras file.');
  throw Object.assign(new Error(message), { code: 'ENOENT' });
}

/** Tells the formats apart by their contents, and names the file in every error. */
export async function readModel(source: string | Uint8Array, supplied: SuppliedLayers): Promise<Model> {
  try {
    return await (typeof source === 'string' ? fromPath(source, supplied) : fromFile(source, undefined, supplied));
  } catch (cause) {
    const error = new Error(
      `Cannot load ${typeof source === 'string' ? source : 'the model'}: ${(cause as Error).message}`,
      { cause },
    );
    throw Object.assign(error, codeOf(cause) ? { code: codeOf(cause) } : {});
  }
}
