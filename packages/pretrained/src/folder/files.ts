// The files of a model's folder.
import { openSafetensors, type OpenSafetensors } from '@x/handlers';
import { fileBeside, joinPath, listFolder, openFile, readBytes } from '@x/platform';
import { jsonIn } from '../model/json.ts';
import type { ListedModule } from '../model/sentence-pooling.ts';

/** What is kept beside the weights, and saved with them again. */
export const SIDE_FILES = [
  'config.json',
  'generation_config.json',
  'preprocessor_config.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'special_tokens_map.json',
  'added_tokens.json',
  'chat_template.jinja',
  'tokenizer.model',
  'sentencepiece.bpe.model',
  'vocab.json',
  'vocab.txt',
  'merges.txt',
  'modules.json',
  'sentence_bert_config.json',
  'config_sentence_transformers.json',
];

export const WEIGHTS_FILE = 'model.safetensors';
export const INDEX_FILE = 'model.safetensors.index.json';
export const ADAPTER_CONFIG = 'adapter_config.json';
export const ADAPTER_WEIGHTS = 'adapter_model.safetensors';

const MAX_SIDE_FILE_BYTES = 2 ** 28;

/** Gives undefined in place of the error that a file is missing. */
export function unlessMissing<Value>(reading: Promise<Value>): Promise<Value | undefined> {
  type Failure = { code?: string; cause?: Failure };
  return reading.catch((error: Failure) =>
    [error.code, error.cause?.code].includes('ENOENT') ? undefined : Promise.reject(error),
  );
}

export async function readSmallFile(path: string): Promise<Uint8Array> {
  const { size, close } = await openFile(path);
  await close();
  if (size > MAX_SIDE_FILE_BYTES) throw new Error(`${path} has ${size} bytes. The limit is 256 MB.`);
  return readBytes(path);
}

/** A link that leads out of the folder is refused, since saving would publish what it leads to. */
const pathIn = (folder: string, name: string): Promise<string> => fileBeside(joinPath(folder, 'config.json'), name);

export async function readSideFiles(folder: string): Promise<Map<string, Uint8Array>> {
  const files = new Map<string, Uint8Array>();
  async function read(name: string): Promise<void> {
    const bytes = await unlessMissing(pathIn(folder, name).then(readSmallFile));
    if (bytes) files.set(name, bytes);
  }
  for (const name of SIDE_FILES) await read(name);
  for (const { path } of Object.values(jsonIn<ListedModule[]>(files, 'modules.json') ?? []))
    if (path) await read(`${path}/config.json`);
  return files;
}

/** The tensors of one file or of all shards, in the folder or in one below it. */
export async function openWeights(folder: string, below = ''): Promise<OpenSafetensors> {
  for (const name of [WEIGHTS_FILE, INDEX_FILE]) {
    const path = joinPath(folder, below, name);
    // A shard that is missing is an error of its own.
    if (name === INDEX_FILE && !(await unlessMissing(readSmallFile(path)))) break;
    const found = await (name === WEIGHTS_FILE ? unlessMissing(openSafetensors(path)) : openSafetensors(path));
    if (found) return found;
  }
  throw noWeightsError(joinPath(folder, below), await listFolder(joinPath(folder, below)));
}

export function noWeightsError(owner: string, names: string[], wanted = WEIGHTS_FILE): Error {
  const pickle = names.find((name) => /^((pytorch|adapter)_model.*\.bin|.*\.pth?)$/.test(name));
  const way = pickle
    ? ` ${pickle} is a pickle, which can run code and is never opened. Load the model in Python and call save_pretrained, which writes safetensors.`
    : names.some((name) => name.endsWith('.gguf'))
      ? ' A GGUF file is for running only. Use the model that it was made from.'
      : names.some((name) => /(^|\.)onnx$/.test(name))
        ? ' Open an ONNX file with importOnnx.'
        : '';
  return new Error(`${owner} has no ${wanted}.${way}`);
}
