import { readFile } from 'node:fs/promises';
import { gunzipSync } from 'node:zlib';
import { DataLoader, DataModule, inMemory, randomSplit, type Indexed, type NdArray } from '@x/train';

const FILE = new URL(import.meta.resolve('#data/digits.csv.gz'));
const PIXELS = 64;
const WHITE = 16;

type Digit = { x: NdArray; y: NdArray };

/** 1,797 handwritten digits of 8 × 8 pixels. */
export class Digits extends DataModule.withOptions({
  batchSize: { type: 'int', default: 32, min: 1, help: 'samples in a batch, over all ranks' },
  shuffle: { type: 'boolean', default: true, help: 'train in a new order in each epoch' },
  seed: { type: 'int', default: 0 },
}) {
  override dims = [8, 8, 1];
  #splits?: Record<'train' | 'val' | 'test', Indexed<Digit>>;

  override async setup(): Promise<void> {
    const lines = gunzipSync(await readFile(FILE))
      .toString()
      .trim()
      .split('\n');
    const rows = lines.map((line) => line.split(',').map(Number));
    const pixels = Float32Array.from(
      rows.flatMap((row) => row.slice(0, PIXELS)),
      (pixel) => pixel / WHITE,
    );
    const labels = Int32Array.from(rows, (row) => row[PIXELS]!);
    const all = inMemory({ x: { data: pixels, shape: [rows.length, ...this.dims] }, y: labels });
    this.#splits = randomSplit(all, { train: 0.8, val: 0.1, test: 0.1 }, { seed: this.options.seed, stratify: labels });
  }

  override trainDataloader(): DataLoader<Indexed<Digit>> {
    return new DataLoader(this.#splits!.train, this.options);
  }

  override valDataloader(): DataLoader<Indexed<Digit>> {
    return new DataLoader(this.#splits!.val, { batchSize: this.options.batchSize });
  }

  override testDataloader(): DataLoader<Indexed<Digit>> {
    return new DataLoader(this.#splits!.test, { batchSize: this.options.batchSize });
  }
}
