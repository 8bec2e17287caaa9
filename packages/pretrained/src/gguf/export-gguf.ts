import * as tf from '@tensorflow/tfjs';
import { getRank } from '@x/distributed';
import { baseName, writeAtomically } from '@x/platform';
import { readBack } from '@x/tfjs-backend';
import type { Llama } from '../architectures/llama.ts';
import { partsOf, unwrap, type Pretrained } from '../model/pretrained-model.ts';
import { ropeOf } from '../parts/rotary.ts';
import { encodeGguf, type GgufTensor, type Metadata } from './format.ts';
import { vocabularyOf } from './vocabulary.ts';

const KINDS = ['llama', 'qwen2', 'qwen3'];

/** llama.cpp's names for the modules. */
const NAMES: Record<string, string> = {
  embed_tokens: 'token_embd',
  norm: 'output_norm',
  lm_head: 'output',
  input_layernorm: 'attn_norm',
  q_proj: 'attn_q',
  k_proj: 'attn_k',
  v_proj: 'attn_v',
  o_proj: 'attn_output',
  q_norm: 'attn_q_norm',
  k_norm: 'attn_k_norm',
  post_attention_layernorm: 'ffn_norm',
  gate_proj: 'ffn_gate',
  up_proj: 'ffn_up',
  down_proj: 'ffn_down',
};

/**
 * Writes a llama, qwen2 or qwen3 model with its tokenizer and chat template, in float32, for llama.cpp and Ollama.
 * The file has any adapters merged in, and the model stays as it is. Only rank zero writes.
 */
export async function exportGguf(given: Pretrained, file: string): Promise<void> {
  const { model, lora } = unwrap('exportGguf', given);
  const { config, headKind, files, source } = partsOf(model);
  const kind = String(config.model_type);
  if (typeof file !== 'string' || file === '') throw new TypeError('exportGguf takes the path of a file.');
  if (!KINDS.includes(kind) || headKind !== 'causal-lm')
    throw new Error(
      `exportGguf writes language models of the types ${KINDS.join(', ')}, not ${config.architectures}. Use savePretrained, and llama.cpp's own converter.`,
    );
  const body = partsOf(model).body as Llama;
  checkSettings(kind, body);
  const { metadata: rope, tensors: ropeTensors } = ropeScalingOf(kind, body);
  const metadata: Metadata = {
    'general.architecture': ['string', kind],
    'general.name': ['string', baseName(source)],
    'general.file_type': ['uint32', 0],
    ...Object.fromEntries(
      Object.entries({ ...sizesOf(body), ...rope }).map(([key, value]) => [`${kind}.${key}`, value]),
    ),
    ...(await vocabularyOf(files, body.config.vocab_size, model.stopTokens)),
  };
  await readBack();
  if (getRank() > 0) return;
  const read = (): GgufTensor[] =>
    Object.entries(model.variables).map(([name, weight]) => tensorOf(name, weight, kind, body));
  await writeAtomically(file, encodeGguf(metadata, [...ropeTensors, ...(lora ? lora.during(read) : read())]));
}

function checkSettings(kind: string, { config, layerTypes }: Llama): void {
  const lacking = [
    !['silu', 'swish'].includes(config.hidden_act) && `the activation ${config.hidden_act}`,
    config.window && layerTypes.includes('sliding_attention') && 'a sliding window',
    kind === 'qwen3' && config.attention_bias && 'attention_bias',
    kind === 'qwen2' &&
      config.head_dim &&
      config.head_dim * config.num_attention_heads !== config.hidden_size &&
      'a head_dim of its own',
  ].find(Boolean);
  if (lacking) throw new Error(`llama.cpp cannot run a ${kind} model with ${lacking}.`);
}

function sizesOf({ config, cacheShape }: Llama): Metadata {
  return {
    vocab_size: ['uint32', config.vocab_size],
    context_length: ['uint32', config.max_position_embeddings],
    embedding_length: ['uint32', config.hidden_size],
    feed_forward_length: ['uint32', config.intermediate_size],
    block_count: ['uint32', cacheShape.layers],
    'attention.head_count': ['uint32', config.num_attention_heads],
    'attention.head_count_kv': ['uint32', cacheShape.heads],
    'attention.key_length': ['uint32', cacheShape.width],
    'attention.value_length': ['uint32', cacheShape.width],
    'attention.layer_norm_rms_epsilon': ['float32', config.rms_norm_eps],
    'rope.dimension_count': ['uint32', cacheShape.width],
  };
}

function ropeScalingOf(kind: string, { config, rotaries }: Llama): { metadata: Metadata; tensors: GgufTensor[] } {
  const rope = ropeOf(config, config.rope_theta);
  const { type, divisors } = [...rotaries.values()][0]!;
  const metadata: Metadata = { 'rope.freq_base': ['float32', rope.rope_theta] };
  if (type === 'default') return { metadata, tensors: [] };
  if (type === 'llama3' && kind === 'llama')
    return {
      metadata,
      tensors: [{ name: 'rope_freqs.weight', shape: [divisors.length], data: Float32Array.from(divisors) }],
    };
  const { beta_fast, beta_slow, attention_factor, mscale, truncate } = rope;
  const isPlainYarn =
    (beta_fast || 32) === 32 && (beta_slow || 1) === 1 && !attention_factor && !mscale && truncate !== false;
  if (type !== 'linear' && !(type === 'yarn' && isPlainYarn))
    throw new Error(`llama.cpp cannot run a ${kind} model with the rope scaling ${JSON.stringify(rope)}.`);
  metadata['rope.scaling.type'] = ['string', type];
  metadata['rope.scaling.factor'] = ['float32', rope.factor!];
  metadata['rope.scaling.original_context_length'] = ['uint32', rope.original_max_position_embeddings];
  return { metadata, tensors: [] };
}

function tensorOf(name: string, weight: tf.Tensor, kind: string, { cacheShape }: Llama): GgufTensor {
  const [module, field] = name.split('.').slice(-2) as [string, string];
  const layer = /\.layers\.(\d+)\./.exec(name)?.[1];
  const data = tf.tidy(() => {
    if (kind !== 'llama' || !/^[qk]_proj$/.test(module)) return tf.clone(weight).dataSync();
    // For llama alone, llama.cpp turns neighbouring features together, where transformers pairs a head's two halves.
    const halves = tf.reshape(weight, [weight.shape[0]! / cacheShape.width, 2, cacheShape.width / 2, -1]);
    return tf.transpose(halves, [0, 2, 1, 3]).dataSync();
  });
  return {
    name: `${layer ? `blk.${layer}.` : ''}${NAMES[module]}.${field}`,
    shape: weight.shape,
    data: data as Float32Array,
  };
}
