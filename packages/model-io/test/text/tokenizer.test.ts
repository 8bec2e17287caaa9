import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { scratchDir } from '../../../../tooling/test-tools/src/index.ts';
import { loadTokenizer } from '../../src/text/index.ts';

const words = ['[UNK]', '[PAD]', '[CLS]', '[SEP]', 'a', 'b', 'c', '##s'];
const file = JSON.stringify({
  added_tokens: words.slice(0, 4).map((content, id) => ({ id, content, special: true })),
  normalizer: { type: 'BertNormalizer', lowercase: true },
  pre_tokenizer: { type: 'BertPreTokenizer' },
  post_processor: { type: 'BertProcessing', cls: ['[CLS]', 2], sep: ['[SEP]', 3] },
  decoder: { type: 'WordPiece', prefix: '##' },
  model: {
    type: 'WordPiece',
    unk_token: '[UNK]',
    continuing_subword_prefix: '##',
    vocab: Object.fromEntries(words.map((word, id) => [word, id])),
  },
});
const bytes = (text) => new TextEncoder().encode(text);

describe('loadTokenizer', () => {
  it('encodes and decodes, and cuts a pair between its special tokens', async () => {
    const tokenizer = await loadTokenizer(bytes(file), { maxLength: 8 });
    expect([...tokenizer.encode('As z').input_ids]).toEqual([2, 4, 7, 0, 3]);
    expect(tokenizer.decode([2, 4, 7, 5, 3, 1])).toBe('as b');
    expect(tokenizer.padId).toBe(1);
    expect(tokenizer.encode('a b c a b c', 'c c c')).toEqual({
      input_ids: Int32Array.of(2, 4, 5, 6, 3, 6, 6, 3),
      attention_mask: new Int32Array(8).fill(1),
      token_type_ids: Int32Array.of(0, 0, 0, 0, 0, 1, 1, 1),
    });
  });

  it("takes the length and the side to cut from a folder's configuration", async () => {
    const dir = scratchDir();
    writeFileSync(join(dir, 'tokenizer.json'), file);
    expect((await loadTokenizer(dir)).maxLength).toBe(Infinity);
    writeFileSync(join(dir, 'tokenizer_config.json'), '{ "model_max_length": 4, "truncation_side": "left" }');
    expect([...(await loadTokenizer(dir)).encode('a b c').input_ids]).toEqual([2, 5, 6, 3]);
  });

  it('gives special ids, offsets and batches, with or without special tokens', async () => {
    const tokenizer = await loadTokenizer(bytes(file));
    expect(tokenizer.specialIds).toEqual({ unk: 0, pad: 1, cls: 2, sep: 3 });
    expect(tokenizer.offsets('🙂 Ás').flat()).toEqual([0, 0, 0, 2, 3, 4, 4, 5, 0, 0]);
    expect(tokenizer.decode([2, 4, 3], { specialTokens: true })).toBe('[CLS] a [SEP]');
    expect(tokenizer.encodeBatch(['a', ['b', 'c']], { specialTokens: false })).toEqual({
      input_ids: { data: Int32Array.of(4, 1, 5, 6), shape: [2, 2] },
      attention_mask: { data: Int32Array.of(1, 0, 1, 1), shape: [2, 2] },
      token_type_ids: { data: Int32Array.of(0, 0, 0, 1), shape: [2, 2] },
    });
  });

  it("labels the assistant's turns with their ends, and never gives a chat with nothing to learn", async () => {
    const dir = scratchDir();
    writeFileSync(join(dir, 'tokenizer.json'), file);
    const messages = ['user', 'assistant', 'user', 'assistant'].map((role) => ({ role, content: 'c' }));
    await expect(loadTokenizer(dir).then((plain) => plain.encodeChat(messages))).rejects.toThrow('no chat template');
    writeFileSync(join(dir, 'special_tokens_map.json'), '{ "eos_token": { "content": "[SEP]" } }');
    writeFileSync(
      join(dir, 'chat_template.jinja'),
      "{% for m in messages %}{{ 'a' if m.role == 'user' else 'b' }} {{ m.content + eos_token }} {% endfor %}{{ 'b' if add_generation_prompt }}",
    );
    const tokenizer = await loadTokenizer(dir);
    const { x, y } = tokenizer.encodeChat(messages);
    expect([...x.input_ids]).toEqual([4, 6, 3, 5, 6, 3, 4, 6, 3, 5, 6, 3]);
    expect([...y]).toEqual([-100, -100, -100, 6, 3, -100, -100, -100, -100, 6, 3, -100]);
    expect([...tokenizer.encodePrompt(messages.slice(0, 1))]).toEqual([4, 6, 3, 5]);
    expect([...tokenizer.encodeChat(messages, { maxLength: 5 }).y]).toEqual([-100, -100, -100, 6, -100]);
    expect(() => tokenizer.encodeChat(messages, { maxLength: 4 })).toThrow('Raise maxLength');
    expect(() => tokenizer.encodeChat(messages.slice(0, 1))).toThrow('no message of the assistant');
    expect(() => tokenizer.encodeChat([{ role: 'human', content: 'a' }])).toThrow('Message 1 has the role "human"');
    expect(() => tokenizer.encodeChat([{ role: 'user', text: 'a' }])).toThrow('Message 1 has no text');
  });

  it('never drops a tool call, and takes a field that is null for one that is missing', async () => {
    const render = async (chatTemplate, message) =>
      (await loadTokenizer(bytes(file), { chatTemplate })).renderChat([{ role: 'assistant', ...message }]);
    const call = { content: null, tool_calls: [{ name: 'f' }] };
    const calling = (test) => `{% set m = messages[0] %}{{ m.tool_calls[0].name if ${test} else m.content }}`;
    await expect(render('{{ messages[0].content }}', call)).rejects.toThrow('Message 1 has "tool_calls"');
    expect(await render(calling("m['content'] is none"), call)).toBe('f');
    expect(await render(calling("'tool_calls' in m"), { content: 'a', tool_calls: null })).toBe('a');
  });

  it('gives a template the date, in English', async () => {
    const chatTemplate = '{{ strftime_now("%a %d %b %Y, %H:%M") if strftime_now is defined }}';
    const [tokenizer, messages] = [await loadTokenizer(bytes(file), { chatTemplate }), [{ role: 'user', content: '' }]];
    expect(tokenizer.renderChat(messages, { date: new Date(2024, 9, 3, 7, 5) })).toBe('Thu 03 Oct 2024, 07:05');
    expect(tokenizer.renderChat(messages)).toContain(new Date().getFullYear());
    expect(() => tokenizer.renderChat(messages, { date: 'today' })).toThrow('date must be a valid Date');
  });

  it.each([
    [{ post_processor: { type: 'BertProcessing', sep: ['[SEP]', 3] } }, '"cls" of BertProcessing is missing'],
    [{ pre_tokenizer: { type: 'UnicodeScripts' } }, 'pre-tokenizer UnicodeScripts is not supported'],
    [{ normalizer: { type: 'Replace', pattern: { Regex: '(' }, content: '' } }, 'The pattern ( is not supported'],
    [{ normalizer: { type: 'Precompiled', precompiled_charsmap: 'AAAA' } }, 'cut short'],
    [{ model: { type: 'BPE', vocab: { a: 0 }, merges: ['a b'] } }, 'The merge "a b"'],
    [{ model: { type: 'BPE', vocab: {}, merges: [], dropout: 0.1 } }, 'random tokens'],
  ])('refuses %j when it opens the file', async (change, message) => {
    const path = join(scratchDir(), 'tokenizer.json');
    writeFileSync(path, JSON.stringify({ ...JSON.parse(file), ...change }));
    const error = await loadTokenizer(path).catch((error) => error);
    expect(error.message).toContain(path);
    expect(error.message).toContain(message);
  });

  it('names what is wrong', async () => {
    await expect(loadTokenizer(bytes(file.slice(0, 50)))).rejects.toThrow('is cut short');
    await expect(loadTokenizer(bytes('{}'))).rejects.toThrow('is no usable tokenizer.json');
    const tight = await loadTokenizer(bytes(file), { maxLength: 2 });
    expect(() => tight.encode('a')).toThrow('leaves no room');
  });
});
