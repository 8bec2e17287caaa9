import { loadSafetensors } from '@x/handlers';
import type { LoraModel } from '@x/model-io';
import { joinPath, listFolder } from '@x/platform';
import type { PretrainedInputs } from '../model/inputs.ts';
import { parseJson } from '../model/json.ts';
import { unwrap, type PretrainedModel } from '../model/pretrained-model.ts';
import { fromPeft } from '../peft/from-peft.ts';
import { ADAPTER_CONFIG, ADAPTER_WEIGHTS, noWeightsError, readSmallFile, unlessMissing } from './files.ts';
import { findPretrained } from './find-pretrained.ts';

/** Puts a LoRA adapter in PEFT's format on a model, from a folder or a name on the hub. The result is as `addLora` gives it. */
export async function loadAdapter(model: PretrainedModel, source: string): Promise<LoraModel<PretrainedInputs>> {
  if (unwrap('loadAdapter', model).lora)
    throw new TypeError('The model has an adapter already. Call merge(), and pass the plain model.');
  const folder = await findPretrained(source);
  try {
    const config = await unlessMissing(readSmallFile(joinPath(folder, ADAPTER_CONFIG)));
    if (!config) throw new Error(`It has no ${ADAPTER_CONFIG}.`);
    const file = await unlessMissing(loadSafetensors(joinPath(folder, ADAPTER_WEIGHTS)));
    if (!file) throw noWeightsError('It', await listFolder(folder), ADAPTER_WEIGHTS);
    return fromPeft(model, parseJson(config, ADAPTER_CONFIG), file.tensors);
  } catch (cause) {
    throw new Error(`Cannot open the adapter ${source}. ${(cause as Error).message}`, { cause });
  }
}
