import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { addLora } from '@x/model-io';
import { loadTokenizer } from '@x/model-io/text';
import { useRuntime } from '@x/tfjs-backend';
import { expect, test } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { exportOnnx } from '@x/model-io';
import { generate, loadAdapter, loadPretrained } from '../src/index.ts';
import { gap, oracle } from './oracle/oracle.ts';

process.env.ORT_DISABLE_TELEMETRY = '1';
const { env, pipeline, RawImage } = await import('@huggingface/transformers');
Object.assign(env, { allowRemoteModels: false, useFSCache: false });
const { tf } = await useRuntime({ device: 'cpu', threads: 1 });

// MODELS names a folder that write_models.py has filled.
const models = process.env.MODELS ?? scratchDir();
if (!process.env.MODELS) await oracle('write_models.py', models);

const WORDS = Array.from({ length: 50 }, (_, id) => `w${String(id).padStart(2, '0')}`);
const TEXTS = ['w07 w08 w09 w30 w11 w12 w40 w05 w06', 'w21', 'w33 w09 w17 w04'];
const TEMPLATE = "{% for m in messages %}w04 {{ m.content }} {% endfor %}{{ 'w05' if add_generation_prompt }}";
const session_options = { intraOpNumThreads: 1 };

/** Gives a model a tokenizer and a preprocessor, exports it, and opens that as a pipeline. */
async function handOver(name, task, { change = (model) => model, open = {}, options = {} } = {}) {
  const [source, folder] = [scratchDir(), scratchDir()];
  cpSync(join(models, name), source, { recursive: true });
  const write = (file, json) => writeFileSync(join(source, file), JSON.stringify(json));
  const vocab = Object.fromEntries(WORDS.map((word, id) => [word, id]));
  const stages = { normalizer: null, pre_tokenizer: { type: 'WhitespaceSplit' }, post_processor: null, decoder: null };
  const { pad_token_id: pad = 0 } = JSON.parse(readFileSync(join(source, 'config.json'), 'utf8'));
  write('tokenizer.json', {
    added_tokens: [],
    ...stages,
    model: { type: 'WordPiece', unk_token: 'w03', continuing_subword_prefix: '##', vocab },
  });
  write('tokenizer_config.json', {
    tokenizer_class: 'PreTrainedTokenizer',
    pad_token: WORDS[pad],
    model_max_length: 64,
  });
  writeFileSync(join(source, 'chat_template.jinja'), TEMPLATE);
  const pixels = {
    do_rescale: true,
    rescale_factor: 1 / 255,
    do_normalize: true,
    image_mean: [0.5, 0.4, 0.3],
    image_std: [0.2, 0.3, 0.4],
  };
  write('preprocessor_config.json', {
    image_processor_type: 'ViTImageProcessor',
    do_resize: true,
    size: { height: 20, width: 24 },
    ...pixels,
  });

  const model = await change(await loadPretrained(source, open));
  const before = tf.memory().numTensors;
  await exportOnnx(model, folder, options);
  expect(tf.memory().numTensors).toBe(before);
  return { model, tokenizer: await loadTokenizer(source), run: await pipeline(task, folder, { session_options }) };
}

const ours = (model, tokenizer, text) =>
  model.forward({ input_ids: tf.tensor([[...tokenizer.encode(text).input_ids]], undefined, 'int32') });

function expectSameScores(found, logits, labels) {
  const scores = labels.map((label) => found.find((each) => each.label === label).score);
  expect(gap(scores, tf.softmax(logits).dataSync())).toBeLessThan(1e-4);
}

test.each(['bert-sequences', 'distilbert-sequences', 'roberta-sequences', 'modernbert-sequences'])(
  '%s classifies padded texts as here',
  async (name) => {
    const { model, tokenizer, run } = await handOver(name, 'text-classification');
    const found = await run(TEXTS, { top_k: null });
    TEXTS.forEach((text, row) => expectSameScores(found[row], ours(model, tokenizer, text), model.labels));
  },
);

test.each(['vit-classes', 'dinov2-classes', 'resnet-classes'])('%s classifies pictures as here', async (name) => {
  const { model, run } = await handOver(name, 'image-classification');
  const data = Uint8Array.from({ length: 20 * 24 * 3 }, (_, place) => (place * place) % 251);
  const { pixel_values: x } = model.preprocess({ data, shape: [20, 24, 3] });
  const found = await run(new RawImage(data, 24, 20, 3), { top_k: model.labels.length });
  expectSameScores(found, model.forward({ pixel_values: tf.tensor(x.data, [1, ...x.shape]) }), model.labels);
});

test.each(['bert', 'xlm-roberta'])('%s embeds sentences as here, with its weights in a second file', async (name) => {
  const { model, tokenizer, run } = await handOver(name, 'feature-extraction', {
    open: { pooling: 'mean' },
    options: { externalData: true },
  });
  const wanted = TEXTS.flatMap((text) => [...ours(model, tokenizer, text).dataSync()]);
  expect(gap((await run(TEXTS, { pooling: 'mean', normalize: true })).data, wanted)).toBeLessThan(1e-4);
  const { sentence_embedding: pooled } = await run.model(run.tokenizer(TEXTS, { padding: true }));
  expect(gap(pooled.data, wanted)).toBeLessThan(1e-4);
});

function withLora(model) {
  const lora = addLora(model, { rank: 2 });
  for (const factor of Object.values(lora.adapters)) factor.assign(tf.randomNormal(factor.shape, 0, 0.2, 'float32', 1));
  return lora;
}

test.each([
  ['llama', withLora],
  ['qwen2', undefined],
  ['qwen3', (model) => loadAdapter(model, join(models, 'qwen3/adapter'))],
  ['gemma3', undefined],
  ['gpt2', undefined],
])('%s generates with a cache as here, from unequal prompts and from a chat', async (name, change) => {
  const { model, tokenizer, run } = await handOver(name, 'text-generation', { change });
  const answer = async (prompt) => (await generate(model, [prompt], { maxNewTokens: 12, temperature: 0 }))[0];
  const settings = { max_new_tokens: 12, do_sample: false };

  run.tokenizer.padding_side = 'left';
  const rows = (await run.model.generate({ ...run.tokenizer(TEXTS, { padding: true }), ...settings })).tolist();
  for (const [row, text] of TEXTS.entries()) {
    const wanted = [...(await answer(tokenizer.encode(text).input_ids))];
    expect(wanted.length).toBeGreaterThan(0);
    expect(rows[row].slice(9, 9 + wanted.length).map(Number)).toEqual(wanted);
  }
  const messages = [{ role: 'user', content: TEXTS[0] }];
  const [{ generated_text: chat }] = await run(messages, settings);
  const wanted = tokenizer.decode(await answer(tokenizer.encodePrompt(messages)), { specialTokens: true });
  expect(chat.at(-1).content.trim().slice(0, wanted.length)).toBe(wanted);
});
