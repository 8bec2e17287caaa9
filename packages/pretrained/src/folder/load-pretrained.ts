import * as tf from '@tensorflow/tfjs';
import type { OpenSafetensors, StoredTensor } from '@x/handlers';
import { setExporter } from '@x/model-io/internal';
import { checkOptionsObject } from '@x/options';
import { joinPath, listFolder } from '@x/platform';
import { skipInit } from '@x/tfjs-backend';
import {
  architectureOf,
  classNameOf,
  headsOf,
  labelsOf,
  numberedLabels,
  settingsOf,
  withHead,
} from '../model/config.ts';
import type { Json } from '../model/config.ts';
import { parseJson } from '../model/json.ts';
import { PretrainedModel } from '../model/pretrained-model.ts';
import {
  denseFolders,
  listsPooling,
  POOLINGS,
  SentencePooling,
  setPooling,
  type Pooling,
} from '../model/sentence-pooling.ts';
import { exportPretrained } from '../onnx/export-onnx.ts';
import type { Architecture, HeadKind } from '../parts/architecture.ts';
import { assignWeights, type Changes } from '../model/assign-weights.ts';
import { ADAPTER_CONFIG, readSideFiles, readSmallFile, openWeights, unlessMissing } from './files.ts';
import { findPretrained } from './find-pretrained.ts';

/** The options of `loadPretrained`. */
export interface LoadPretrainedOptions {
  /** The classes of a new classifier: their names, or how many. A classifier that has these very classes is kept. */
  labels?: number | readonly string[];
  /** Another head than the config's `architectures` names. With `labels`, the default classifies whole texts or pictures. */
  head?: HeadKind;
  /** Makes it a sentence encoder, which gives a vector of length 1 for each text. Default: what `modules.json` says, if anything. */
  pooling?: Pooling | 'none';
}

/** Opens a Hugging Face model: a folder with `config.json` and safetensors, or a name on the hub. Nothing in it is run. */
export async function loadPretrained(source: string, options: LoadPretrainedOptions = {}): Promise<PretrainedModel> {
  checkOptionsObject('loadPretrained', options, ['labels', 'head', 'pooling']);
  const folder = await findPretrained(source);
  try {
    return await open(source, folder, options);
  } catch (cause) {
    throw new Error(`Cannot open ${source}. ${(cause as Error).message}`, { cause });
  }
}

async function open(source: string, folder: string, options: LoadPretrainedOptions): Promise<PretrainedModel> {
  const stored = await readConfig(folder);
  const architecture = architectureOf(stored);
  const settings = settingsOf(stored, architecture);
  const files = await readSideFiles(folder);
  const { headKind, config, changes } = chooseHead(stored, architecture, options, listsPooling(files));
  if (options.pooling || headKind !== 'none' || !listsPooling(files))
    setPooling(files, options.pooling ?? 'none', Number(config.hidden_size ?? config.dim ?? config.n_embd));

  function build(weights: Map<string, StoredTensor>): PretrainedModel {
    const hasPooler = headKind === 'none' && [...weights.keys()].some((name) => /\bpooler\.dense\./.test(name));
    const body = architecture.body(settings, { hasPooler, head: headKind });
    const head = files.has('modules.json')
      ? new SentencePooling(files)
      : architecture.heads[headKind]?.(settings, body, labelsOf(config).length);
    return new PretrainedModel({ source, folder, config, architecture, body, headKind, head, files, newWeights: [] });
  }
  return withWeights(folder, denseFolders(files), async (weights) => {
    const model = withoutLeaks(() => skipInit(() => build(weights)));
    await assignWeights(model, weights, changes).catch((error) => (model.dispose(), Promise.reject(error)));
    setExporter(model, exportPretrained);
    return model;
  });
}

/** Keeps the files of the model and of its pooling open while `use` reads from them. */
async function withWeights<Result>(
  folder: string,
  others: string[],
  use: (weights: Map<string, StoredTensor>) => Promise<Result>,
): Promise<Result> {
  const opened: OpenSafetensors[] = [];
  const weights = new Map<string, StoredTensor>();
  try {
    for (const path of ['', ...others]) {
      opened.push(await openWeights(folder, path));
      for (const [name, tensor] of opened.at(-1)!.tensors) weights.set(path ? `pooling.${path}.${name}` : name, tensor);
    }
    return await use(weights);
  } finally {
    for (const { close } of opened) await close();
  }
}

/** Frees the tensors that `make` makes and, if it fails, the variables too. */
function withoutLeaks(make: () => PretrainedModel): PretrainedModel {
  const variables = (): tf.Variable[] => Object.values(tf.engine().registeredVariables);
  const before = new Set(variables());
  let model!: PretrainedModel;
  try {
    tf.tidy(() => void (model = make()));
    return model;
  } catch (error) {
    tf.dispose(variables().filter((variable) => !before.has(variable)));
    throw error;
  }
}

async function readConfig(folder: string): Promise<Json> {
  const bytes = await unlessMissing(readSmallFile(joinPath(folder, 'config.json'))).catch((error: { code?: string }) =>
    Promise.reject(
      error.code === 'ENOTDIR' ? new Error('It is a file. Give the folder that holds config.json.') : error,
    ),
  );
  if (bytes) return parseJson(bytes, 'config.json');
  const names = await listFolder(folder);
  if (names.includes(ADAPTER_CONFIG))
    throw new Error('It holds an adapter. Open its base with loadPretrained, and then it with loadAdapter.');
  throw new Error(names.length > 0 ? 'It has no config.json.' : 'There is no such folder, or it is empty.');
}

function labelsFrom(labels: LoadPretrainedOptions['labels']): string[] | undefined {
  if (labels === undefined) return undefined;
  if (typeof labels === 'number' && Number.isInteger(labels) && labels > 0 && labels <= 2 ** 20)
    return numberedLabels(labels);
  if (Array.isArray(labels) && labels.length > 0 && new Set(labels).size === labels.length) return labels.map(String);
  throw new TypeError('labels must be a count from 1 to 1,048,576, or a list of different names.');
}

function chooseHead(
  stored: Json,
  architecture: Architecture,
  { head, labels: wanted, pooling }: LoadPretrainedOptions,
  isSentenceEncoder: boolean,
): { headKind: HeadKind; config: Json; changes: Changes } {
  const [kinds, labels] = [headsOf(architecture), labelsFrom(wanted)];
  const storedClass = (stored.architectures as string[] | undefined)?.[0];
  const storedKind = kinds.find((kind) => classNameOf(architecture, kind) === storedClass);
  const ofWhole = architecture.takes === 'text' ? 'sequence-classification' : 'image-classification';
  const classifier = storedKind?.endsWith('classification') ? storedKind : ofWhole;
  // Many sentence encoders still name the class that they were made from.
  const headKind = head ?? (labels ? classifier : pooling || isSentenceEncoder || !storedClass ? 'none' : storedKind);
  if (!headKind || !kinds.includes(headKind)) {
    throw new Error(
      `${head ? `The head "${head}"` : storedClass} is not supported for ${stored.model_type}. ` +
        `Pass labels for a new classifier, or one of these as the option head: ${kinds.join(', ')}.`,
    );
  }
  const classifies = headKind.endsWith('classification');
  if (labels && !classifies) throw new TypeError(`labels is for a classifier, not for the head "${headKind}".`);
  if (classifies && !labels && headKind !== storedKind) throw new TypeError('A new classifier needs labels.');
  if (pooling && (headKind !== 'none' || architecture.takes !== 'text' || ![...POOLINGS, 'none'].includes(pooling)))
    throw new TypeError(`pooling is for a model of text with no head, and is one of: ${POOLINGS.join(', ')}, none.`);

  const hasOtherHead = headKind !== storedKind;
  const known = labelsOf(stored);
  const areKnown =
    typeof wanted === 'number' ? wanted === known.length : JSON.stringify(labels) === JSON.stringify(known);
  const hasOtherLabels = labels !== undefined && (hasOtherHead || !areKnown);
  const config = withHead(stored, classNameOf(architecture, headKind), hasOtherLabels ? labels : undefined);
  return { headKind, config, changes: { hasOtherHead, hasOtherLabels } };
}
