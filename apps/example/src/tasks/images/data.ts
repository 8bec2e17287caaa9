import { createHash } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { DataLoader, DataModule, getRank, inMemory, randomSplit, type IndexedDataset, type NdArray } from '@x/train';
import { imageTransform, type ImageOptions } from '@x/train/images';
import { downloadFashionMnist, FASHION_ADDRESS, FASHION_FOLDER } from './fashion-mnist.ts';
import { fromFolders } from './from-folders.ts';
import { fromIdx, isIdxName } from './from-idx.ts';
import type { Collection } from './pictures.ts';

type Sample = { x: NdArray; y: NdArray };
type Samples = IndexedDataset<Sample | Promise<Sample>>;
type Splits = Record<'train' | 'val' | 'test', Samples>;

/** What prediction needs, to read a picture as training did. */
export type ImagesState = {
  classes: readonly string[];
  dims: readonly number[];
  background: number;
  digest: string;
} & Decoding;

type Decoding = Pick<ImageOptions, 'colours' | 'filter'>;

const DECODING: Decoding = { colours: 'plain', filter: 'bicubic' };

/** The defaults are for checkpoints that do not say how their pictures were decoded. */
export const decodingOf = ({ colours = 'managed', filter = 'vips' }: ImagesState): Decoding => ({ colours, filter });

const OTHER_PICTURES = 'The pictures are not those that the run began with. Use the same ones, or another --out.';
const HELD_OUT_SHARE = 0.1;
const MAX_HELD_OUT = 5000;

export const SCALING = { mean: 0.5, std: 0.25 };

/** Pictures in IDX files or class folders, held in memory as bytes. */
export class Images extends DataModule.withOptions({
  dataDir: { type: 'string', help: 'IDX files, or a folder for each class (default: download Fashion-MNIST)' },
  mirror: { type: 'string', default: FASHION_ADDRESS, help: 'where to download it from' },
  imageSize: { type: 'int', default: 32, min: 1, max: 1024, help: 'the side that PNG and JPEG files are resized to' },
  grey: { type: 'boolean', default: false, help: 'read PNG and JPEG files without their colours' },
  lenient: { type: 'boolean', default: false, help: 'accept files about which the decoder only warns' },
  flip: { type: 'boolean', default: false, help: 'mirror half of the training pictures' },
  shift: { type: 'int', default: 0, min: 0, help: 'move training pictures by up to this many pixels' },
  batchSize: { type: 'int', default: 64, min: 1, help: 'pictures in a batch, over all ranks' },
  seed: { type: 'int', default: 0 },
}) {
  #splits?: Splits;
  #state?: ImagesState;

  get classes(): readonly string[] {
    return this.#state!.classes;
  }

  override async prepareData(): Promise<void> {
    if (this.options.dataDir === undefined) await downloadFashionMnist(this.options.mirror);
  }

  override async setup(): Promise<void> {
    if (this.#splits) return;
    const collection = await this.#read(DECODING);
    const { classes, background, notes } = collection;
    this.dims = collection.train.x.shape.slice(1);
    this.#state = { classes, dims: this.dims, background, digest: digestOf(collection), ...DECODING };
    const { train, val, test } = (this.#splits = split(collection, this.options.seed));
    if (getRank() > 0) return;
    const counts = `${train.length}, ${val.length}, ${test.length}`;
    console.log(
      [...notes, `${classes.length} classes. Pictures for training, validation and testing: ${counts}.`].join('\n'),
    );
  }

  override trainDataloader(): DataLoader<Samples> {
    const { batchSize, seed, flip, shift } = this.options;
    const randomCrop = [this.size(0), this.size(1)] as const;
    const transform = imageTransform({ ...SCALING, randomFlip: flip, padding: shift, randomCrop });
    return new DataLoader(this.#splits!.train, { batchSize, seed, shuffle: true, transform });
  }

  override valDataloader(): DataLoader<Samples> {
    return this.#evaluationLoader(this.#splits!.val);
  }

  override testDataloader(): DataLoader<Samples> {
    return this.#evaluationLoader(this.#splits!.test);
  }

  override stateDict(): ImagesState {
    return this.#state!;
  }

  checkStateDict(saved: ImagesState): void {
    const own = this.#state!;
    // Decoded in another way, the pictures can be compared only once they are read again.
    const mayBeSame = !isDeepStrictEqual(decodingOf(saved), DECODING) && String(saved.classes) === String(own.classes);
    if (saved.digest !== own.digest && !mayBeSame) throw new Error(OTHER_PICTURES);
  }

  /** A run goes on with the colours and the resizing that it began with. */
  override loadStateDict(saved: ImagesState): void {
    this.checkStateDict(saved);
    const isSame = saved.digest === this.#state!.digest;
    this.#state = saved;
    if (isSame) return;
    let reread: Promise<Splits> | undefined;
    const later = (part: keyof Splits): Samples => ({
      length: this.#splits![part].length,
      get: async (index, context) => (await (reread ??= this.#reread(saved)))[part].get(index, context),
    });
    this.#splits = { train: later('train'), val: later('val'), test: later('test') };
  }

  async #reread(saved: ImagesState): Promise<Splits> {
    const collection = await this.#read(decodingOf(saved));
    if (digestOf(collection) !== saved.digest) throw new Error(OTHER_PICTURES);
    return split(collection, this.options.seed);
  }

  #evaluationLoader(samples: Samples): DataLoader<Samples> {
    return new DataLoader(samples, { batchSize: this.options.batchSize, transform: imageTransform(SCALING) });
  }

  async #read(decoding: Decoding): Promise<Collection> {
    const { dataDir: dir = FASHION_FOLDER, imageSize: size, grey, lenient } = this.options;
    const names = await readdir(dir).catch((cause: NodeJS.ErrnoException) => {
      throw new Error(`Cannot read the folder "${dir}" (${cause.code}). Check --data-dir.`, { cause });
    });
    const idxNames = names.filter(isIdxName);
    const channels = grey ? 1 : 3;
    const found = await (idxNames.length > 0
      ? fromIdx(dir, idxNames)
      : fromFolders(dir, { size, channels, lenient, ...decoding }));
    if (found.classes.length > 1) return found;
    throw new Error(`${dir} has only the class "${found.classes[0]}". Give --data-dir a folder with two or more.`);
  }
}

function digestOf({ train, val, test, classes }: Collection): string {
  const hash = createHash('sha256').update(JSON.stringify(classes));
  for (const pictures of [train, val, test]) if (pictures) hash.update(pictures.x.data).update(pictures.y);
  return hash.digest('hex');
}

function split({ train, val, test }: Collection, seed: number): Splits {
  const count = train.y.length;
  const heldOut = Math.min(MAX_HELD_OUT, Math.ceil(count * HELD_OUT_SHARE));
  const sizes = { val: val ? 0 : heldOut, test: test ? 0 : heldOut };
  const left = count - sizes.val - sizes.test;
  if (left < 1) throw new Error(`${count} pictures are too few to train, validate and test on. Add more.`);
  const parts = randomSplit(inMemory(train), { train: left, ...sizes }, { seed, stratify: train.y });
  return { train: parts.train, val: val ? inMemory(val) : parts.val, test: test ? inMemory(test) : parts.test };
}
