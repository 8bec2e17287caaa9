import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { loadSafetensors, saveSafetensors } from '@x/handlers';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { architectureOf, classNameOf, settingsOf } from '../src/model/config.ts';
import { PretrainedModel } from '../src/model/pretrained-model.ts';

const SIZES = { hidden_size: 32, num_hidden_layers: 2, num_attention_heads: 4, intermediate_size: 48, vocab_size: 260 };

export const CONFIGS = {
  llama: { ...SIZES, model_type: 'llama', num_key_value_heads: 2, tie_word_embeddings: true, eos_token_id: 256 },
  gpt2: { model_type: 'gpt2', vocab_size: 260, n_embd: 16, n_layer: 1, n_head: 2, n_positions: 40 },
  bert: { ...SIZES, model_type: 'bert', max_position_embeddings: 64 },
  vit: { ...SIZES, model_type: 'vit', image_size: 8, patch_size: 4 },
};

export const TEMPLATE =
  "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>{{ '\\n' }}{% endfor %}" +
  "{% if add_generation_prompt %}<|im_start|>assistant{{ '\\n' }}{% endif %}";

/** A tokenizer with a token for each byte, and three special ones. */
function byteTokenizer() {
  const isShown = (byte) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  let hidden = 256;
  const vocab = Object.fromEntries(
    Array.from({ length: 256 }, (_, byte) => [String.fromCharCode(isShown(byte) ? byte : hidden++), byte]),
  );
  const level = { type: 'ByteLevel', add_prefix_space: false, trim_offsets: false, use_regex: true };
  const flags = { special: true, normalized: false, single_word: false, lstrip: false, rstrip: false };
  const added_tokens = ['<|endoftext|>', '<|im_start|>', '<|im_end|>'].map((content, place) => ({
    id: 256 + place,
    content,
    ...flags,
  }));
  return {
    added_tokens,
    normalizer: null,
    pre_tokenizer: level,
    post_processor: null,
    decoder: level,
    model: { type: 'BPE', vocab, merges: [] },
  };
}

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
  return folder;
}

/** The folder of a small model with seeded random weights. The runtime must have been started. */
export async function toyFolder(
  kind,
  { head = kind === 'llama' || kind === 'gpt2' ? 'causal-lm' : 'none', files = {}, ...changes } = {},
) {
  const architecture = architectureOf(CONFIGS[kind]);
  const config = { ...CONFIGS[kind], architectures: [classNameOf(architecture, head)], ...changes };
  const settings = settingsOf(config, architecture);
  const body = architecture.body(settings, { hasPooler: false, head });
  const model = new PretrainedModel({
    architecture,
    body,
    headKind: head,
    head: architecture.heads[head]?.(settings, body, 2),
  });
  let state = 1;
  const random = () => ((state = Math.imul(state, 1664525) + 1013904223) >> 8) / 2 ** 23;
  const weights = Object.entries(model.variables).map(([name, { size, shape }]) => {
    const centre = shape.length === 1 && name.endsWith('weight') ? 1 : 0;
    return [name, { data: Float32Array.from({ length: size }, () => centre + 0.3 * random()), shape }];
  });
  model.dispose();
  const folder = scratchDir();
  await saveSafetensors(join(folder, 'model.safetensors'), Object.fromEntries(weights));
  const text = {
    'tokenizer.json': byteTokenizer(),
    'tokenizer_config.json': { eos_token: '<|endoftext|>', chat_template: TEMPLATE },
  };
  const pictures = { 'preprocessor_config.json': { size: 8, image_mean: [0.4, 0.5, 0.6], image_std: [0.2, 0.3, 0.4] } };
  return writeFiles(folder, { 'config.json': config, ...(kind === 'vit' ? pictures : text), ...files });
}

/** Rewrites a folder's weights with what `change` makes of them. */
export async function changeWeights(folder, change, name = 'model.safetensors') {
  const { tensors } = await loadSafetensors(join(folder, name));
  await saveSafetensors(join(folder, name), change(tensors));
  return folder;
}
