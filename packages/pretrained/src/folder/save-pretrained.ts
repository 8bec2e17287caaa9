import type * as tf from '@tensorflow/tfjs';
import type { NdArray } from '@x/collections';
import { getRank } from '@x/distributed';
import { saveSafetensors } from '@x/handlers';
import { joinPath, listFolder, removeFile, writeAtomically } from '@x/platform';
import { readBack, toArrays } from '@x/tfjs-backend';
import { toJson } from '../model/json.ts';
import { partsOf, unwrap, type Pretrained, type PretrainedModel } from '../model/pretrained-model.ts';
import { denseFolders } from '../model/sentence-pooling.ts';
import { toPeft } from '../peft/to-peft.ts';
import { ADAPTER_CONFIG, ADAPTER_WEIGHTS, INDEX_FILE, WEIGHTS_FILE } from './files.ts';

const METADATA = { format: 'pt' };

/**
 * Writes a folder that transformers opens, in float32, or for a model with LoRA one that PEFT opens. The tokenizer and
 * the other files that came with the model go with it. Only rank zero writes.
 */
export async function savePretrained(given: Pretrained, folder: string): Promise<void> {
  const { model, lora } = unwrap('savePretrained', given);
  if (typeof folder !== 'string' || folder === '') throw new TypeError('savePretrained takes the path of a folder.');
  await readBack();
  const peft = lora && toPeft(model, lora);
  if (getRank() > 0) return;
  const present = await listFolder(folder);
  if (present.includes(peft ? 'config.json' : ADAPTER_CONFIG))
    throw new Error(
      `${folder} holds ${peft ? 'a whole model' : 'an adapter'}, and transformers would mix the two. Choose another folder.`,
    );

  const { files } = partsOf(model);
  if (peft) await saveSafetensors(joinPath(folder, ADAPTER_WEIGHTS), peft.tensors, METADATA);
  await saveWeights(model, folder, !peft);
  for (const [name, bytes] of files) if (name !== 'config.json') await writeAtomically(joinPath(folder, name), [bytes]);
  // These would change what the folder means, if they were left from an earlier model.
  for (const name of [INDEX_FILE, 'modules.json'])
    if (present.includes(name) && !files.has(name)) await removeFile(joinPath(folder, name));
  const json = peft?.config ?? { ...model.config, dtype: 'float32', torch_dtype: 'float32' };
  await writeAtomically(joinPath(folder, peft ? ADAPTER_CONFIG : 'config.json'), [
    toJson(json, files.get('config.json')),
  ]);
}

/** Unlike `dataSync`, this leaves no second copy of a weight behind. */
const arrayOf = (variable: tf.Variable): NdArray => toArrays(variable) as NdArray;

async function saveWeights(model: PretrainedModel, folder: string, withBody: boolean): Promise<void> {
  const entries = Object.entries(model.variables);
  for (const path of denseFolders(partsOf(model).files)) {
    const prefix = `pooling.${path}.`;
    const own = entries.flatMap(([name, variable]) =>
      name.startsWith(prefix) ? [[name.slice(prefix.length), arrayOf(variable)]] : [],
    );
    await saveSafetensors(joinPath(folder, path, WEIGHTS_FILE), Object.fromEntries(own), METADATA);
  }
  if (!withBody) return;
  const own = entries.flatMap(([name, variable]) => (name.startsWith('pooling.') ? [] : [[name, arrayOf(variable)]]));
  // PyTorch's batch norm has a counter that nothing reads, and transformers warns if it is missing.
  const counters = entries.flatMap(([name]) =>
    name.endsWith('.running_var')
      ? [[name.replace('running_var', 'num_batches_tracked'), { data: new Int32Array(1), shape: [] }]]
      : [],
  );
  await saveSafetensors(joinPath(folder, WEIGHTS_FILE), Object.fromEntries([...own, ...counters]), METADATA);
}
