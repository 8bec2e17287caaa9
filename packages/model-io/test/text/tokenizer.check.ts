import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratchDir } from '../../../../tooling/test-tools/src/index.ts';
import { loadTokenizer } from '../../src/text/index.ts';
import { oracle } from '../onnx/oracle/oracle.ts';

it("encodes and cuts texts and pairs as Hugging Face's Rust library does", async () => {
  const cases = JSON.parse(await oracle(join(import.meta.dirname, 'encode_texts.py'), scratchDir()));
  expect(cases).toHaveLength(9);
  for (const { file, maxLength, pairs, results } of cases) {
    const tokenizer = await loadTokenizer(file, { maxLength });
    pairs.forEach(([text, pair], place) => {
      const { input_ids: ids, token_type_ids: types } = tokenizer.encode(text, pair ?? undefined);
      expect({ ids: [...ids], types: [...types] }, `${file} ${maxLength} ${text} ${pair}`).toEqual(results[place]);
    });
  }
});
