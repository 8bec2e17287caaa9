import * as tf from '@tensorflow/tfjs';
import { entryOf, isObject, show } from '../json.ts';
import type { StoredWeight } from '../keras-file.ts';
import { MAX_FILE_BYTES } from '../limits.ts';

const BYTES = { float32: 4, int32: 4, bool: 1, float16: 2, uint16: 2, uint8: 1 };

function joined(shards: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const size = shards.reduce((sum, { length }) => sum + length, 0);
  if (size > MAX_FILE_BYTES) throw new Error(`Its weights have ${size} bytes. The limit is 2 GB.`);
  const whole = new Uint8Array(size);
  let start = 0;
  for (const shard of shards) {
    whole.set(shard, start);
    start += shard.length;
  }
  return whole;
}

interface Manifest {
  weights: StoredWeight[];
  /** The weights' descriptions in the form that TensorFlow.js's loader takes. */
  specs: tf.io.WeightsManifestEntry[];
  data: ArrayBuffer;
}

/** The weights that a `model.json` lists. `read` gives the files beside it. */
export async function readManifest(manifest: unknown, read: (name: string) => Promise<Uint8Array>): Promise<Manifest> {
  const isGroup = (group: unknown): group is tf.io.WeightsManifestConfig[number] =>
    isObject(group) &&
    Array.isArray(group.weights) &&
    Array.isArray(group.paths) &&
    group.paths.every((path) => typeof path === 'string');
  if (!Array.isArray(manifest) || !manifest.every(isGroup))
    throw new Error('Its weightsManifest is missing or damaged.');
  const paths = manifest.flatMap((group) => group.paths);
  if (new Set(paths).size < paths.length) throw new Error('Its weightsManifest lists a file twice.');

  const shards: Uint8Array[] = [];
  for (const path of paths) shards.push(await read(path));
  // The shards are joined here, because TensorFlow.js's own code reads zeros if the last shard is the longest.
  const { buffer: data } = joined(shards);
  let end = 0;
  const specs = manifest.flatMap((group) => group.weights);
  const weights = specs.map((spec): StoredWeight => {
    const { name, shape, dtype, quantization } = spec ?? {};
    const size = entryOf(BYTES, quantization?.dtype ?? dtype);
    const isShape = Array.isArray(shape) && shape.every((length) => Number.isSafeInteger(length) && length >= 0);
    if (typeof name !== 'string' || !isShape || !size)
      throw new Error(`Its weight ${show(name)} has no valid name, shape and dtype.`);
    const range = [end, (end += size * tf.util.sizeFromShape(shape))] as const;
    const values = (): Float32Array =>
      tf.tidy(() =>
        Float32Array.from(tf.io.decodeWeights(data.slice(...range), [{ ...spec, name: 'w' }]).w!.dataSync()),
      );
    return {
      name,
      shape,
      read: dtype === 'float32' && !quantization ? () => new Float32Array(data.slice(...range)) : values,
    };
  });
  const available = data.byteLength;
  if (end <= available) return { weights, specs, data };
  throw new Error(`Its weights are cut short: it lists ${end} bytes, but its files have ${available}.`);
}
