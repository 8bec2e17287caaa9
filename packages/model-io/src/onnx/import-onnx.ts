import * as tf from '@tensorflow/tfjs';
import { checkOptionsObject } from '@x/options';
import { getRuntime } from '@x/tfjs-backend';
import type { Network } from './core/network.ts';
import { ImportedModel, type Loaded, type OnnxModel, type OnnxTensors } from './onnx-model.ts';
import { followPyTorch } from './operators/resize.ts';
import { freeBatch } from './prepare/free-batch.ts';
import { fuseAttention, fuseLayers } from './prepare/fuse.ts';
import { partFreshWeights, partIdentities, tieCopies } from './prepare/ties.ts';
import { findWeights, type IsWeight } from './prepare/weights.ts';
import { besideFile, inMemory, readWhole } from './read/files.ts';
import { readNetwork } from './read/read-network.ts';

/** What `importOnnx` takes besides the file. */
export interface ImportOnnxOptions {
  /** Has the last word on whether a tensor of floats is trained. `guess` is undefined where the file leaves that open. */
  isWeight?: (name: string, guess: boolean | undefined) => boolean | undefined;
  /** Whether layers with copies of one matrix share it. Default: true. A copy of the embeddings is always tied to them. */
  tieLayers?: boolean;
  /** For a model that is given as bytes: the files of its external data, by the names that it has for them. */
  externalData?: Readonly<Record<string, Uint8Array>>;
}

/** A larger constant is kept where the weights are. */
const MAX_FED_CONSTANT = 1024;

function load(read: Network, isWeight: IsWeight, tieLayers: boolean): Loaded {
  const values = read.body.nodes.flatMap(({ op, scope, outputs }) =>
    outputs.filter(Boolean).map((name) => ({ name, operator: op, module: scope })),
  );
  const plain = tieCopies(freeBatch(partIdentities(read)), tieLayers);
  const layered = fuseLayers(plain);
  partFreshWeights(layered);
  followPyTorch(layered);
  const weights = findWeights(layered, isWeight);
  const { opset, body, ports, literals } = fuseAttention(
    layered,
    weights.map(({ value }) => value),
  );

  const isTrained = new Map(weights.map(({ value, isTrained }) => [value, isTrained]));
  const variables = new Map<string, tf.Variable>();
  const fileTypes: Loaded['fileTypes'] = new Map();
  const handedOver = new Set<unknown>();
  for (const [name, { elements, shape, dtype, fileType, isClamped }] of literals) {
    if (!isTrained.has(name) && elements.length <= MAX_FED_CONSTANT) continue;
    const own = handedOver.has(elements) ? elements.slice() : elements;
    variables.set(
      name,
      tf.tidy(() => tf.variable(tf.tensor(own, shape, dtype), isTrained.get(name) ?? false)),
    );
    fileTypes.set(name, { fileType, isClamped });
    handedOver.add(elements);
    literals.delete(name);
  }
  return {
    opset,
    producer: read.producer,
    body,
    unfused: plain.body,
    ports,
    literals,
    variables,
    fileTypes,
    weights,
    values: values.filter(({ name }) => !variables.has(name) && !literals.has(name)),
  };
}

/**
 * Opens an ONNX file, or its bytes, as a model that can be trained. Call `useRuntime` first.
 *
 * @throws If the file is damaged or quantized, or has operators that cannot be imported. The message names them all.
 */
export async function importOnnx<Y extends OnnxTensors = tf.Tensor>(
  file: string | Uint8Array | ArrayBuffer,
  options: ImportOnnxOptions = {},
): Promise<OnnxModel<Y>> {
  checkOptionsObject('importOnnx', options, ['isWeight', 'tieLayers', 'externalData']);
  const { isWeight = (_, guess) => guess, tieLayers = true, externalData } = options;
  const isPath = typeof file === 'string';
  if (!isPath && !(file instanceof Uint8Array || file instanceof ArrayBuffer))
    throw new TypeError('importOnnx takes the path of a file, or its bytes.');
  if (typeof isWeight !== 'function') throw new TypeError('isWeight must be a function.');
  getRuntime();
  const read = async (): Promise<Network> => {
    const given = inMemory(externalData ?? {});
    if (isPath) return readNetwork(await readWhole(file), externalData ? given : besideFile(file));
    return readNetwork(file instanceof Uint8Array ? file : new Uint8Array(file), given);
  };
  const network = await read().catch((cause: Error) => {
    // The decoder's messages are sentences, and the readers' are clauses.
    const reason = cause.message.replace(/^This is/, 'it is').replace(/\.$/, '');
    throw new Error(`Cannot import ${isPath ? `"${file}"` : 'the model'}: ${reason}.`, { cause });
  });
  return new ImportedModel(load(network, isWeight, tieLayers));
}
