import type { NdArray } from '@x/collections';
import type { LoraModel } from '@x/model-io';
import { BatchNorm } from '@x/tfjs-backend';
import { Conv1D } from '../architectures/gpt2.ts';
import { withTiedNames } from '../model/assign-weights.ts';
import type { Json } from '../model/config.ts';
import type { PretrainedInputs } from '../model/inputs.ts';
import { partsOf, type PretrainedModel } from '../model/pretrained-model.ts';
import type { HeadKind } from '../parts/architecture.ts';
import { factorName, factorsOf, hasOutputsFirst, nameInPeft, ownerOf, PREFIX, transposed } from './layout.ts';

type Lora = LoraModel<PretrainedInputs>;

const TASKS: Partial<Record<HeadKind, string>> = {
  'causal-lm': 'CAUSAL_LM',
  'sequence-classification': 'SEQ_CLS',
  'token-classification': 'TOKEN_CLS',
};

/** The contents of PEFT's two files. */
export function toPeft(model: PretrainedModel, lora: Lora): { config: Json; tensors: Record<string, NdArray> } {
  if (lora.hasMerged)
    throw new Error(
      'merge() has moved what was learned out of the adapters. Save the plain model, or save the adapters before merging.',
    );
  const { architecture, headKind, config, source } = partsOf(model);
  const { factors, adapted } = factorsFor(model, lora);
  const { weights, wholeModules, hasClassifier } = weightsFor(model, lora, adapted);
  const inPeft = (name: string): string => nameInPeft(name, architecture);
  const task = headKind === 'causal-lm' || hasClassifier ? TASKS[headKind] : undefined;
  const { modules } = model;
  return {
    tensors: Object.fromEntries([...factors, ...weights].map(([name, tensor]) => [PREFIX + inPeft(name), tensor])),
    config: {
      peft_type: 'LORA',
      task_type: task ?? null,
      auto_mapping: task
        ? null
        : { base_model_class: (config.architectures as string[])[0], parent_library: 'transformers' },
      base_model_name_or_path: source,
      r: lora.settings.rank,
      lora_alpha: lora.settings.alpha,
      lora_dropout: lora.settings.dropout,
      target_modules: adapted.map(inPeft),
      modules_to_save: wholeModules.length > 0 ? wholeModules.map(inPeft) : null,
      bias: weights.some(([name]) => name.endsWith('.base_layer.bias')) ? 'lora_only' : 'none',
      fan_in_fan_out: adapted.some((path) => modules.get(path) instanceof Conv1D),
      inference_mode: true,
    },
  };
}

/** Our adapter changes a tied weight wherever it is used, so in PEFT each of those modules gets the same factors. */
function factorsFor(model: PretrainedModel, lora: Lora): { factors: [string, NdArray][]; adapted: string[] } {
  const [all, { modules }] = [[...withTiedNames(model)], model];
  const factors: [string, NdArray][] = [];
  const adapted: string[] = [];
  for (const [name, weight] of Object.entries(model.variables)) {
    if (!lora.adapters[`${name}/lora_a`]) continue;
    const owners = all.flatMap(([alias, variable]) => (variable === weight ? ownerOf(alias) : []));
    const isOutputsFirst = owners.some((path) => hasOutputsFirst(modules.get(path)));
    for (const path of owners) {
      const layout = !path.startsWith('pooling.') && factorsOf(modules.get(path), lora.settings.rank);
      if (!layout)
        throw new Error(`PEFT has no adapter for ${name}. Leave it out of match, or merge() and save the plain model.`);
      adapted.push(path);
      for (const { suffix, shape, side, isTransposed } of layout) {
        const factor = lora.adapters[factorName(name, side, isOutputsFirst)]!;
        const values = factor.dataSync() as Float32Array;
        factors.push([
          `${path}.${suffix}`,
          { data: isTransposed ? transposed(values, factor.shape[0]!) : values, shape },
        ]);
      }
    }
  }
  return { factors, adapted };
}

/** The weights that were trained in full. PEFT wants all weights of each module whose path ends like one that it is told of. */
function weightsFor(
  model: PretrainedModel,
  lora: Lora,
  adapted: string[],
): { weights: [string, NdArray][]; wholeModules: string[]; hasClassifier: boolean } {
  const all = [...withTiedNames(model)].filter(([name]) => !name.startsWith('pooling.'));
  const listed = new Set(lora.trainedInFull.map((name) => model.variables[name]));
  const trained = all.flatMap(([name, variable]) => (variable.trainable || listed.has(variable) ? name : []));
  const isIn = (name: string, path: string): boolean => `${name}.`.includes(`${path}.`);
  const holdsAdapter = (path: string): boolean => adapted.some((other) => isIn(other, path));

  const classifier = ['classifier', 'score'].find(
    (path) => trained.some((name) => name.startsWith(`${path}.`)) && !holdsAdapter(path),
  );
  const { modules } = model;
  const isLeaf = (path: string): boolean =>
    modules.get(path)?.modules.size === 1 && !(modules.get(path) instanceof BatchNorm);
  const leaves = [...new Set(trained.map(ownerOf))].filter(
    (path) => isLeaf(path) && !holdsAdapter(path) && !(classifier && isIn(path, classifier)),
  );
  const wholeModules = classifier ? [classifier, ...leaves] : leaves;
  const weights = all
    .filter(([name]) => trained.includes(name) || wholeModules.some((path) => isIn(name, path)))
    .map(([name, variable]): [string, NdArray] => [
      adapted.includes(ownerOf(name)) ? name.replace(/\.\w+$/, '.base_layer$&') : name,
      { data: variable.dataSync(), shape: variable.shape },
    ]);
  return { weights, wholeModules, hasClassifier: classifier !== undefined };
}
