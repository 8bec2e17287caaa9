import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bytesOf } from '../../../packages/tfjs-backend/test/keras-files/fixtures.ts';
import { toyFolder } from '../../../packages/pretrained/test/toy.ts';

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

function flats(folder: string): void {
  const rows = Array.from({ length: 40 }, (_, i) => `${30 + i},${i % 2 ? 'Oslo' : 'Bern'},${900 + 20 * i}`);
  writeFileSync(join(folder, 'flats.csv'), ['size,city,rent', ...rows].join('\n'));
  writeFileSync(join(folder, 'new.csv'), 'city,size\nOslo,42\n');
}

/** A folder with the model's name on the hub keeps `loadPretrained` from downloading it. */
async function chatModel(folder: string): Promise<void> {
  cpSync(await toyFolder('llama'), join(folder, 'HuggingFaceTB/SmolLM2-135M-Instruct'), { recursive: true });
  writeFileSync(join(folder, 'chats.jsonl'), '{ "prompt": "When?", "completion": "At nine." }\n');
}

async function textEncoder(folder: string): Promise<void> {
  cpSync(await toyFolder('bert'), join(folder, 'bert-base-uncased'), { recursive: true });
  writeFileSync(join(folder, 'reviews.csv'), 'review,mood\ngood film,up\nbad,down\n');
  writeFileSync(join(folder, 'pairs.csv'), 'question,answer\nWhen?,At nine.\nWho?,Marta.\n');
}

/** Writes small stand-ins for the files that a page says its reader has. */
export const INPUTS: Record<string, (folder: string) => void | Promise<void>> = {
  'README.md': chatModel,
  'docs/guides/chat.md': chatModel,
  'docs/guides/classifier.md': textEncoder,
  'docs/guides/sentence-encoder.md': textEncoder,
  'docs/guides/keras.md': kerasBase,
  'docs/guides/table.md': flats,
  'docs/guides/u-net.md': picturesWithMasks,
};
