import { ARCHITECTURES } from '../architectures/table.ts';
import type { Architecture, HeadKind } from '../parts/architecture.ts';

/** The contents of a JSON file. */
export type Json = Record<string, unknown>;

const MAX_LAYERS = 1024;
const MAX_SIZE = 2 ** 24;

const CLASS_ENDINGS: Record<HeadKind, string> = {
  none: 'Model',
  'causal-lm': 'ForCausalLM',
  'masked-lm': 'ForMaskedLM',
  'sequence-classification': 'ForSequenceClassification',
  'token-classification': 'ForTokenClassification',
  'image-classification': 'ForImageClassification',
};

export const headsOf = ({ heads }: Architecture): HeadKind[] => ['none', ...(Object.keys(heads) as HeadKind[])];

/** The class of transformers that has this head. */
export const classNameOf = ({ name, classNames }: Architecture, head: HeadKind): string =>
  classNames?.[head] ?? name + CLASS_ENDINGS[head];

/** The architecture that a `config.json` names. It throws unless that computes what transformers would. */
export function architectureOf(config: Json): Architecture {
  const architecture = ARCHITECTURES.get(config.model_type as string);
  if (!architecture) {
    throw new Error(
      `The model_type ${JSON.stringify(config.model_type)} is not supported. These are: ${[...ARCHITECTURES.keys()].join(', ')}. ` +
        'For another, export the model as ONNX and open it with importOnnx.',
    );
  }
  if (config.quantization_config || config.quantization)
    throw new Error(
      'The weights are quantized. Use the model that they were made from, in bfloat16, float16 or float32.',
    );
  if (Object.keys(config.auto_map ?? {}).some((name) => name.startsWith('AutoModel'))) {
    throw new Error(
      `The model has Python code of its own (auto_map), which is never run. If it computes what a plain ${config.model_type} does, ` +
        'delete auto_map from config.json. Otherwise export it as ONNX and open it with importOnnx.',
    );
  }
  for (const [name, only] of Object.entries(architecture.fixed ?? {})) {
    if ((config[name] ?? only) !== only)
      throw new Error(`${name} is ${JSON.stringify(config[name])}, and only ${JSON.stringify(only)} is supported.`);
  }
  return architecture;
}

/** The settings that the architecture reads, with defaults for those that are left out. */
export function settingsOf(config: Json, { defaults }: Architecture): never {
  const entries = Object.entries(defaults as Json).map(([name, fallback]) => {
    const mayBeNull = /_token_id$|^(sliding_window|num_key_value_heads|local_rope_theta)$/.test(name);
    const value = config[name] === null && mayBeNull ? null : (config[name] ?? fallback);
    if (value !== null) checkSetting(name, value, fallback);
    return [name, value];
  });
  return Object.fromEntries(entries) as never;
}

function checkSetting(name: string, value: unknown, fallback: unknown): void {
  const kindOf = (each: unknown): string => typeof (Array.isArray(each) ? each[0] : each);
  if (fallback !== null && kindOf(value) !== kindOf(fallback))
    throw new TypeError(`${name} must be a ${kindOf(fallback)}, not ${JSON.stringify(value)}.`);
  const limit = /^(num_hidden_layers|n_layers?|depths)$/.test(name)
    ? MAX_LAYERS
    : /(_sizes?|dim|_heads|_embeddings)$|^n_/.test(name)
      ? MAX_SIZE
      : Infinity;
  if ([value].flat().some((each) => typeof each === 'number' && each > limit))
    throw new RangeError(`${name} is ${value}. The limit is ${limit}.`);
}

/** The names of a classifier's classes, in the order of its logits. */
export function labelsOf({ id2label, num_labels }: Json): string[] {
  if (!id2label) return numberedLabels(Number(num_labels ?? 2));
  return Object.keys(id2label).map((_, id) => String((id2label as Json)[id]));
}

export const numberedLabels = (count: number): string[] => Array.from({ length: count }, (_, id) => `LABEL_${id}`);

/** The config of the same body under another head. */
export function withHead(config: Json, className: string, labels: readonly string[] | undefined): Json {
  if (!labels) return { ...config, architectures: [className] };
  const { num_labels: _, _num_labels, problem_type: _problem, ...rest } = config;
  const label2id = Object.fromEntries(labels.map((label, id) => [label, id]));
  return { ...rest, architectures: [className], id2label: { ...labels }, label2id };
}
