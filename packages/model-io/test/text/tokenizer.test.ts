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

  it('names what is wrong', async () => {
    await expect(loadTokenizer(bytes(file.slice(0, 50)))).rejects.toThrow('is cut short');
    await expect(loadTokenizer(bytes('{}'))).rejects.toThrow('is no usable tokenizer.json');
    const tight = await loadTokenizer(bytes(file), { maxLength: 2 });
    expect(() => tight.encode('a')).toThrow('leaves no room');
  });
});
