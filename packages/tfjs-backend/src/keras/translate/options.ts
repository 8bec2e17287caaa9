import { entryOf, isObject, show, type Json } from '../json.ts';
import { camelCase } from './entry.ts';

/**
 * These options are ignored, because they do not change what a loaded model computes or learns. Random draws follow the
 * runtime's seed, and Keras merges LoRA into the weights when it saves.
 */
const WITHOUT_EFFECT =
  /_initializer$|^(name|dtype|autocast|seed|unit_forget_bias|(batch_)?input_shape|input_length|renorm_momentum|fused|use_cudnn|fill_mode|fill_value|flash_attention|lora_rank|lora_alpha)$/;

/** An unsupported option is accepted if it has the value listed here, which is how our layers behave anyway. */
const USUAL: Json = {
  ...Object.fromEntries(
    'antialias dynamic keepdims optional pad_to_aspect_ratio ragged renorm rms_scaling sparse synchronized time_major use_gate zero_output_for_mask'
      .split(' ')
      .map((name) => [name, false]),
  ),
  axis: -1,
  center: true,
  scale: true,
  groups: 1,
  data_format: 'channels_last',
};

const FLOATS = /^((mixed_)?b?float(16|32|64)|int(32|64)|uint8|bool)$/;

export const refusal = (option: string, value: unknown): Error =>
  new Error(`Its option ${option} is ${show(value)}, which is not supported.`);

/** Gives the name of a dtype, which Keras writes as a string or as a dtype policy object. */
export const dtypeName = (dtype: unknown): unknown =>
  isObject(dtype) && isObject(dtype.config) ? dtype.config.name : dtype;

const camelKeys = (object: Json): Json =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [camelCase(key), value]));

function activation(option: string, value: unknown, isKeras3: boolean): string {
  const name = isObject(value) && value.class_name === 'function' ? value.config : value;
  if (typeof name !== 'string' || !/^[a-z]/.test(name)) throw refusal(option, value);
  return name === 'hard_sigmoid' && isKeras3 ? 'hardSigmoidV3' : camelCase(name);
}

function regularizerOrConstraint(option: string, value: unknown): Json {
  if (!isObject(value) || typeof value.class_name !== 'string' || !isObject(value.config)) throw refusal(option, value);
  const config = camelKeys(value.config);
  // TensorFlow.js has only L1L2, whose factors do not default to 0, so a missing factor is set to 0 here.
  const isPenalty = ['L1', 'L2', 'L1L2'].includes(value.class_name);
  return isPenalty
    ? { className: 'L1L2', config: { l1: 0, l2: 0, ...config } }
    : { className: value.class_name, config };
}

function translated(option: string, value: unknown, isKeras3: boolean): unknown {
  if (option.endsWith('activation')) return activation(option, value, isKeras3);
  if (/_(regularizer|constraint)$/.test(option)) return regularizerOrConstraint(option, value);
  return typeof value === 'string' ? camelCase(value) : value;
}

/** Translates a Keras configuration into constructor options. It throws on an option that would be lost otherwise. */
export function optionsFrom(config: Json, taken: Iterable<string>, isKeras3: boolean): Json {
  const dtype = dtypeName(config.dtype) ?? 'float32';
  if (!FLOATS.test(String(dtype))) throw new Error(`Its dtype is ${show(dtype)}. A quantized model cannot be trained.`);
  const known = new Set([...taken, 'trainable']);
  const options: Json = { name: config.name };
  for (const [option, value] of Object.entries(config)) {
    if (value == null || WITHOUT_EFFECT.test(option)) continue;
    if (known.has(camelCase(option))) options[camelCase(option)] = translated(option, value, isKeras3);
    else if (entryOf(USUAL, option) !== value) throw refusal(option, value);
  }
  return options;
}
