import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bytesOf } from '../../../packages/model-io/test/keras/fixtures.ts';

const ONE_PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACXBIWXMAAAPoAAAD6AG1e1JrAAAACklEQVQImWNoAAAAggCByxOyYQAAAABJRU5ErkJggg==';

const CLASS_ONE = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgBAAAAwACS/Xd6gAAAABJRU5ErkJggg==';

function pets(folder: string): void {
  for (const name of ['cat', 'dog']) {
    mkdirSync(join(folder, 'pets', name), { recursive: true });
    writeFileSync(join(folder, 'pets', name, '1.png'), ONE_PIXEL, 'base64');
  }
}

function picturesWithMasks(folder: string): void {
  for (const [name, file] of Object.entries({ pictures: ONE_PIXEL, masks: CLASS_ONE })) {
    mkdirSync(join(folder, name));
    for (let number = 0; number < 5; number++) writeFileSync(join(folder, name, `${number}.png`), file, 'base64');
  }
}

function kerasBase(folder: string): void {
  pets(folder);
  writeFileSync(join(folder, 'base.keras'), bytesOf('keras-3/pictures.keras'));
}

function textEncoder(folder: string): void {
  mkdirSync(join(folder, 'encoder'));
  writeFileSync(join(folder, 'reviews.csv'), 'review,mood\ngood film,up\nbad,down\n');
  const model = { type: 'WordPiece', unk_token: '[UNK]', vocab: { '[PAD]': 0, '[UNK]': 1, good: 2, bad: 3 } };
  const parts = { normalizer: null, pre_tokenizer: { type: 'BertPreTokenizer' }, post_processor: null, decoder: null };
  writeFileSync(join(folder, 'encoder/tokenizer.json'), JSON.stringify({ added_tokens: [], model, ...parts }));

  const script = join(import.meta.dirname, 'fixtures/write-encoder.ts');
  execFileSync(process.execPath, ['--conditions=@x/source', script, join(folder, 'encoder/model.onnx')]);
}

/** Writes small stand-ins for the files that a page says its reader has. */
export const INPUTS: Record<string, (folder: string) => void> = {
  'docs/data.md': pets,
  'docs/recipes.md': picturesWithMasks,
  'docs/pretrained.md': kerasBase,
  'docs/text.md': textEncoder,
};
