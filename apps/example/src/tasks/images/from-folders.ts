import { dirname, join } from 'node:path';
import { DataLoader } from '@x/train';
import { imageFolder, type ImageFolder, type ImageOptions } from '@x/train/images';
import { ignoredNote, type Collection, type Pictures } from './pictures.ts';

type Decoding = ImageOptions & { size: number; channels: 1 | 3 };

const MAX_BYTES = 2 ** 31;
const WHITE = 255;
const SPLIT_NAMES = {
  train: /(^|[-_ ])train(ing)?($|[-_ ])/i,
  val: /(^|[-_ ])val(id|idation)?($|[-_ ])/i,
  test: /(^|[-_ ])test(ing)?($|[-_ ])/i,
};

/** Decoding once, up front, keeps epochs quick and finds a broken file before any training. */
async function decodeAll(dataset: ImageFolder, { size, channels }: Decoding): Promise<Pictures> {
  const data = new Uint8Array(dataset.length * size * size * channels);
  let filled = 0;
  for await (const { x } of new DataLoader(dataset, { batchSize: 4, shard: false })) {
    data.set(x.data, filled);
    filled += x.data.length;
  }
  return { x: { data, shape: [dataset.length, size, size, channels] }, y: Int32Array.from(dataset.labels) };
}

/** The subfolder that is this split, with class folders in it. A class called "train" has pictures right in it. */
function splitFolder(dir: string, all: ImageFolder, split: keyof typeof SPLIT_NAMES): string | undefined {
  const folders = all.classes.filter((name) => SPLIT_NAMES[split].test(name)).map((name) => join(dir, name));
  const nested = folders.filter((folder) => !all.files.some((file) => dirname(file) === folder));
  if (nested.length > 1) throw new Error(`Both ${nested.join(' and ')} look like the ${split} split. Keep one.`);
  return nested[0];
}

/** Reads `dir/CLASS/...`, or `dir/train/CLASS/...` with `val` and `test` beside it if they are there. */
export async function fromFolders(dir: string, decoding: Decoding): Promise<Collection> {
  const options = { ...decoding, background: WHITE };
  const all = await imageFolder(dir, options);
  if (all.length * decoding.size ** 2 * decoding.channels > MAX_BYTES) {
    throw new Error(`${all.length} pictures of that size are past the limit of 2 GiB. Lower --image-size.`);
  }
  const trainFolder = splitFolder(dir, all, 'train');
  const train = trainFolder ? await imageFolder(trainFolder, options) : all;
  const { classes } = train;
  const [val, test] = await Promise.all(
    (['val', 'test'] as const).map((split) => {
      const folder = trainFolder && splitFolder(dir, all, split);
      return folder ? imageFolder(folder, { ...options, classes }) : undefined;
    }),
  );
  const used = new Set([train, val, test].flatMap((dataset) => dataset?.files ?? []));
  return {
    train: await decodeAll(train, decoding),
    val: val && (await decodeAll(val, decoding)),
    test: test && (await decodeAll(test, decoding)),
    classes,
    background: WHITE,
    notes: ignoredNote([...all.files.filter((file) => !used.has(file)), ...all.ignored]),
  };
}
