import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { saveSafetensors } from '@x/handlers';
import { addLora } from '@x/model-io';
import { useRuntime } from '@x/tfjs-backend';
import { describe, expect, it } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { exportGguf, loadAdapter, loadPretrained, savePretrained } from '../src/index.ts';
import { changeWeights, CONFIGS, toyFolder, writeFiles } from './toy.ts';

const { tf } = await useRuntime({ device: 'cpu', threads: 1 });
const x = {
  input_ids: tf.tensor([5, 6, 7, 8, 9, 0], [2, 3], 'int32'),
  attention_mask: tf.tensor([1, 1, 1, 1, 1, 0], [2, 3], 'int32'),
};
const gap = (a, b) => tf.max(tf.abs(tf.sub(a, b))).arraySync();
const ones = (...shape) => ({ data: new Float32Array(tf.util.sizeFromShape(shape)).fill(1), shape });
const renamed = (rename) => (tensors) =>
  Object.fromEntries(Object.entries(tensors).map(([name, tensor]) => [rename(name), tensor]));

describe('loadPretrained', () => {
  it.each([
    [{ model_type: 'mamba' }, /"mamba" is not supported.*importOnnx/],
    [{ quantization_config: { bits: 4 } }, /quantized/],
    [{ auto_map: { AutoModelForCausalLM: 'modeling.Own' } }, /never run/],
    [{ rope_scaling: { rope_type: 'dynamic', factor: 2 } }, /"dynamic" is not supported/],
    [{ rope_scaling: { rope_type: 'llama3', factor: 2 } }, /lacks one of its settings/],
    [{ is_causal: false }, /is_causal/],
    [{ partial_rotary_factor: 0.5 }, /partial_rotary_factor/],
    [{ hidden_act: 'xielu' }, /"xielu" is not supported/],
    [{ hidden_size: '32' }, /hidden_size must be a number/],
    [{ num_hidden_layers: 1e9 }, /limit is 1024/],
    [{ num_hidden_layers: 1 }, /model.layers.1.\S+ is left over/],
    [{ tie_word_embeddings: false }, /lm_head.weight is missing/],
    [{ intermediate_size: 40 }, /is \[48, 32\], but the model needs \[40, 32\]/],
    [{ architectures: ['LlamaForQuestionAnswering'] }, /Pass labels.*option head/],
  ])('refuses a config with %j', async (changes, message) => {
    const folder = await toyFolder('llama');
    writeFiles(folder, { 'config.json': { ...CONFIGS.llama, architectures: ['LlamaForCausalLM'], ...changes } });
    const { numTensors } = tf.memory();
    await expect(loadPretrained(folder)).rejects.toThrow(message);
    expect(tf.memory().numTensors).toBe(numTensors);
  });

  it('refuses other files, and says what to do', async () => {
    const folder = await toyFolder('bert', { position_embedding_type: 'relative_key' });
    await expect(loadPretrained(folder)).rejects.toThrow('only "absolute" is supported');
    await expect(loadPretrained(join(folder, 'config.json'))).rejects.toThrow('Give the folder');
    await expect(loadPretrained(join(folder, 'absent'))).rejects.toThrow('no such folder');
    const pickled = await toyFolder('bert');
    renameSync(join(pickled, 'model.safetensors'), join(pickled, 'pytorch_model.bin'));
    await expect(loadPretrained(pickled)).rejects.toThrow(/pytorch_model.bin is a pickle.*save_pretrained/);
    const untied = await changeWeights(await toyFolder('llama'), (tensors) => ({
      ...tensors,
      'lm_head.weight': ones(260, 32),
    }));
    await expect(loadPretrained(untied)).rejects.toThrow('are tied but differ');
  });

  it('opens the first published files, with their older names', async () => {
    const gpt2 = await toyFolder('gpt2');
    const logits = (await loadPretrained(gpt2)).forward(x);
    await changeWeights(gpt2, (tensors) => ({
      ...renamed((name) => name.replace('transformer.', ''))(tensors),
      'h.0.attn.bias': ones(1, 1, 40, 40),
    }));
    expect(gap((await loadPretrained(gpt2)).forward(x), logits)).toBe(0);

    const bert = await toyFolder('bert', { head: 'masked-lm' });
    const expected = (await loadPretrained(bert)).forward(x);
    await changeWeights(bert, (tensors) => ({
      ...renamed((name) =>
        name.replace('LayerNorm.weight', 'LayerNorm.gamma').replace('LayerNorm.bias', 'LayerNorm.beta'),
      )(tensors),
      'bert.pooler.dense.weight': ones(32, 32),
      'bert.pooler.dense.bias': ones(32),
      'cls.seq_relationship.bias': ones(2),
    }));
    expect(gap((await loadPretrained(bert)).forward(x), expected)).toBe(0);
    expect((await loadPretrained(bert, { labels: 3 })).newWeights).toEqual(['classifier.weight', 'classifier.bias']);
  });

  it('keeps a classifier only if it has the same classes, and LoRA trains a new one', async () => {
    const folder = await toyFolder('bert', { head: 'sequence-classification', id2label: { 0: 'no', 1: 'yes' } });
    expect((await loadPretrained(folder, { labels: ['no', 'yes'] })).newWeights).toEqual([]);
    const model = await loadPretrained(folder, { labels: ['yes', 'no'] });
    expect(model.labels).toEqual(['yes', 'no']);
    expect(addLora(model, { match: /query|classifier/ }).trainedInFull).toEqual([
      'classifier.weight',
      'classifier.bias',
    ]);
  });

  it('checks its inputs, drops out only in training, and leaves no tensor behind', async () => {
    const model = await loadPretrained(await toyFolder('bert'));
    expect(() => model.forward({ ...x, attentionMask: x.attention_mask })).toThrow('attention_mask');
    expect(() => model.forward(tf.ones([1, 65], 'int32'))).toThrow('positions for 64 tokens');
    const vit = await loadPretrained(await toyFolder('vit'));
    expect(() => vit.forward(tf.ones([1, 8, 8, 3]))).toThrow('channels first');
    const { numTensors } = tf.memory();
    const [plain, again, dropped] = [
      model.forward(x),
      model.forward(x, { training: false }),
      model.forward(x, { training: true }),
    ];
    expect(tf.memory().numTensors).toBe(numTensors + 3);
    expect([gap(plain, again), gap(plain, dropped) > 0.01]).toEqual([0, true]);
  });
});

describe('a sentence encoder', () => {
  const listing = (...kinds) =>
    ['Transformer', ...kinds].map((kind, idx) => ({
      path: idx ? `${idx}_${kind}` : '',
      type: `sentence_transformers.models.${kind}`,
    }));

  it.each([
    ['cls_token', (tokens) => tokens.gather(0)],
    ['mean_tokens', (tokens) => tokens.mean(0)],
    ['max_tokens', (tokens) => tokens.max(0)],
    ['lasttoken', (tokens) => tokens.gather(1)],
    ['mean_sqrt_len_tokens', (tokens) => tokens.sum(0).div(Math.SQRT2)],
    [
      'weightedmean_tokens',
      (tokens) =>
        tokens
          .mul([[1], [2]])
          .sum(0)
          .div(3),
    ],
  ])('pools by %s, without the padding', async (mode, pool) => {
    const files = { 'modules.json': listing('Pooling'), '1_Pooling/config.json': { [`pooling_mode_${mode}`]: true } };
    const folder = await toyFolder('bert', { files, architectures: ['BertForMaskedLM'] });
    const tokens = (await loadPretrained(folder, { pooling: 'none' })).forward(tf.tensor([[8, 9]])).gather(0);
    expect(gap((await loadPretrained(folder)).forward(x).gather(1), pool(tokens))).toBeLessThan(1e-5);
  });

  it('has its dense layers and its norm, also after it is saved', async () => {
    const dense = {
      in_features: 32,
      out_features: 5,
      bias: false,
      activation_function: 'torch.nn.modules.activation.Tanh',
    };
    const files = {
      'modules.json': listing('Pooling', 'Dense', 'Normalize'),
      '1_Pooling/config.json': { pooling_mode: 'cls' },
      '2_Dense/config.json': dense,
    };
    const [folder, saved] = [await toyFolder('bert', { files }), scratchDir()];
    const weight = tf.randomNormal([5, 32], 0, 0.1, 'float32', 1);
    await saveSafetensors(join(folder, '2_Dense/model.safetensors'), {
      'linear.weight': { data: weight.dataSync(), shape: [5, 32] },
    });
    const projected = (await loadPretrained(folder, { pooling: 'none' }))
      .forward(x)
      .gather(0, 1)
      .matMul(weight, false, true)
      .tanh();
    await savePretrained(await loadPretrained(folder), saved);
    expect(gap((await loadPretrained(saved)).forward(x), projected.div(projected.norm(2, 1, true)))).toBeLessThan(1e-5);
  });

  it('is made of a plain model by the option pooling', async () => {
    const [model, saved] = [
      await loadPretrained(await toyFolder('bert', { head: 'masked-lm' }), { pooling: 'mean' }),
      scratchDir(),
    ];
    expect(gap(model.forward(x).norm(2, 1), 1)).toBeLessThan(1e-5);
    await savePretrained(model, saved);
    expect(gap((await loadPretrained(saved)).forward(x), model.forward(x))).toBe(0);
  });
});

describe('handing a model back', () => {
  it('saves float32 and says so, with the tokenizer', async () => {
    const [folder, saved] = [await toyFolder('llama', { torch_dtype: 'bfloat16' }), scratchDir()];
    await savePretrained(await loadPretrained(folder), saved);
    expect(JSON.parse(readFileSync(join(saved, 'config.json'), 'utf8'))).toMatchObject({
      dtype: 'float32',
      torch_dtype: 'float32',
    });
    expect(existsSync(join(saved, 'tokenizer.json'))).toBe(true);
  });

  it('refuses what would be opened wrongly', async () => {
    const [folder, adapter] = [await toyFolder('llama'), scratchDir()];
    const lora = addLora(await loadPretrained(folder), { rank: 2 });
    await expect(savePretrained(lora, folder)).rejects.toThrow('holds a whole model');
    await savePretrained(lora, adapter);
    await expect(loadPretrained(adapter)).rejects.toThrow('loadAdapter');
    const other = await loadPretrained(await toyFolder('llama', { intermediate_size: 40 }));
    await expect(loadAdapter(other, adapter)).rejects.toThrow('for another model');
    expect(other.trainable).toBe(true);
    lora.merge();
    await expect(savePretrained(lora, adapter)).rejects.toThrow('merge()');

    const config = JSON.parse(readFileSync(join(adapter, 'adapter_config.json'), 'utf8'));
    for (const change of [
      { use_dora: true },
      { alpha_pattern: { q_proj: 4 } },
      { init_lora_weights: 'pissa' },
      { peft_type: 'IA3' },
    ]) {
      writeFiles(adapter, { 'adapter_config.json': { ...config, ...change } });
      await expect(loadAdapter(await loadPretrained(folder), adapter)).rejects.toThrow(Object.keys(change)[0]);
    }
    const file = join(adapter, 'model.gguf');
    await expect(exportGguf(await loadPretrained(await toyFolder('gpt2')), file)).rejects.toThrow(
      'llama, qwen2, qwen3',
    );
    await expect(
      exportGguf(await loadPretrained(await toyFolder('llama', { hidden_act: 'relu' })), file),
    ).rejects.toThrow('relu');
  });
});
