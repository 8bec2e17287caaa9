import * as tf from '@tensorflow/tfjs';
import type { NdArray } from '@x/collections';
import { addLora, type LoraModel } from '@x/model-io';
import { asFloats, assign, misfit, refuseAny, withTiedNames } from '../model/assign-weights.ts';
import type { Json } from '../model/config.ts';
import type { PretrainedInputs } from '../model/inputs.ts';
import { partsOf, type PretrainedModel } from '../model/pretrained-model.ts';
import { factorName, factorsOf, hasOutputsFirst, nameInPeft, ownerOf, PREFIX, transposed } from './layout.ts';

/** Each of these, if it is set, makes an adapter something else than `W + scale · B · A`. */
const VARIANTS = [
  'use_dora',
  'use_qalora',
  'lora_bias',
  'rank_pattern',
  'alpha_pattern',
  'layer_replication',
  'trainable_token_indices',
  'target_parameters',
  'alora_invocation_tokens',
  'arrow_config',
];

/** The other ways to start an adapter change the base's weights. */
const PLAIN_STARTS: unknown[] = [true, false, 'gaussian', 'eva', 'orthogonal'];

const FACTOR = /\.(lora_[AB]\.weight|lora_embedding_[AB])$/;
/** With `bias: 'all'`, PEFT saves a whole module's bias twice more. */
const UNUSED = /\.(original_module|modules_to_save)\.bias$|\.num_batches_tracked$/;

function checkConfig(config: Json): void {
  const way = 'Merge it into its base with PEFT, and open that with loadPretrained.';
  if (config.peft_type !== 'LORA')
    throw new Error(`Its peft_type is ${config.peft_type}, and only LORA is supported. ${way}`);
  const isSet = (value: unknown): boolean =>
    Boolean(value) && (typeof value !== 'object' || Object.keys(value!).length > 0);
  const variant =
    VARIANTS.find((name) => isSet(config[name])) ??
    (!PLAIN_STARTS.includes(config.init_lora_weights ?? true) && 'init_lora_weights');
  if (variant) throw new Error(`${variant} is ${JSON.stringify(config[variant])}, which is not supported. ${way}`);
}

/** The tensors by the model's names, whether or not the adapter was made for a model with a head. */
function byOwnNames(model: PretrainedModel, tensors: Record<string, NdArray>): Map<string, NdArray> {
  const { architecture } = partsOf(model);
  const prefix = `${architecture.prefix}.`;
  const bare = (name: string): string => (name.startsWith(prefix) ? name.slice(prefix.length) : name);
  const owners = [...withTiedNames(model).keys()].map(ownerOf);
  const paths = new Map(
    owners.flatMap((path) => [path, nameInPeft(path, architecture)].map((name) => [bare(name), path])),
  );
  return new Map(
    Object.entries(tensors).map(([key, tensor]) => {
      const name = key.replace(PREFIX, '').replace('.base_layer.', '.');
      const owner = FACTOR.test(name) ? name.replace(FACTOR, '') : ownerOf(name);
      return [(paths.get(bare(owner)) ?? owner) + name.slice(owner.length), tensor];
    }),
  );
}

/** PEFT changes one module where we change one weight, so the modules that it changes must not share theirs. */
function untie(model: PretrainedModel): void {
  const { variables, modules } = model;
  for (const [name, variable] of withTiedNames(model)) {
    if (!variables[name])
      Object.assign(modules.get(ownerOf(name))!, { [name.split('.').at(-1)!]: tf.variable(variable) });
  }
  partsOf(model).config = { ...model.config, tie_word_embeddings: false };
}

const exactly = (names: string[]): RegExp =>
  new RegExp(`^(${names.map((name) => name.replaceAll('.', '\\.')).join('|')})$`);

export function fromPeft(
  model: PretrainedModel,
  config: Json,
  stored: Record<string, NdArray>,
): LoraModel<PretrainedInputs> {
  checkConfig(config);
  const rank = Number(config.r ?? 8);
  const [tensors, all, { modules }] = [byOwnNames(model, stored), withTiedNames(model), model];
  const adapted = [
    ...new Set([...tensors.keys()].flatMap((name) => (FACTOR.test(name) ? name.replace(FACTOR, '') : []))),
  ];
  const whole = [...tensors.keys()].filter((name) => !FACTOR.test(name) && !UNUSED.test(name));

  const check = (name: string, shape: number[] | undefined): string | string[] =>
    !shape
      ? `${name} is not in the model`
      : !tensors.has(name)
        ? `${name} is missing`
        : (misfit(name, tensors.get(name)!, shape) ?? []);
  const problems = [
    ...adapted.flatMap((path) =>
      model.newWeights.includes(`${path}.weight`)
        ? `${path} is adapted, but the base has no weights for it`
        : (factorsOf(modules.get(path), rank)?.flatMap(({ suffix, shape }) => check(`${path}.${suffix}`, shape)) ??
          check(path, undefined)),
    ),
    ...whole.flatMap((name) => check(name, all.get(name)?.shape)),
  ];
  if (adapted.length === 0) problems.push('it has no LoRA factors');
  refuseAny(problems, 'It is for another model, or for one that was opened with other labels');

  const weights = adapted.map((path) => `${path}.weight`);
  const tied = new Set([...all].flatMap(([name, variable]) => (model.variables[name] ? [] : variable)));
  if ([...weights, ...whole].some((name) => tied.has(all.get(name)!))) untie(model);
  const trained = whole.filter((name) => !weights.includes(name) && !/\.running_(mean|var)$/.test(name));
  for (const name of trained) model.variables[name]!.trainable = true;
  const alpha = Number(config.lora_alpha ?? 8);
  const lora = addLora<PretrainedInputs>(model, {
    match: exactly(weights),
    rank,
    // Rank-stabilized LoRA divides by the root of the rank.
    alpha: config.use_rslora ? alpha * Math.sqrt(rank) : alpha,
    dropout: Number(config.lora_dropout ?? 0),
    alsoTrain: trained.length > 0 ? exactly(trained) : undefined,
  });
  for (const name of whole) assign(model.variables[name]!, asFloats(tensors.get(name)!));
  for (const path of adapted) {
    for (const { suffix, shape, side, isTransposed } of factorsOf(modules.get(path), rank)!) {
      const values = asFloats(tensors.get(`${path}.${suffix}`)!);
      const factor = lora.adapters[factorName(`${path}.weight`, side, hasOutputsFirst(modules.get(path)))]!;
      assign(factor, isTransposed ? transposed(values, shape[0]!) : values);
    }
  }
  return lora;
}
