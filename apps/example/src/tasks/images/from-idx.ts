import { join } from 'node:path';
import type { NdArray, TypedArray } from '@x/train';
import { readIdx } from '@x/train/idx';
import { fashionClasses } from './fashion-mnist.ts';
import type { Collection, Pictures } from './pictures.ts';

type Pair = { x: NdArray<Uint8Array>; labels: TypedArray };

const MAX_CLASSES = 10_000;

export const isIdxName = (name: string): boolean => /^[^.].*(ubyte|\.idx\d?)(\.gz)?$/i.test(name);

/** An archive and its unpacked copy count as one file. */
function findFile(dir: string, names: string[], split: string, kind: string): string | undefined {
  const pattern = new RegExp(`(${split}).*${kind}`, 'i');
  const isUnpacked = (name: string): boolean => name.endsWith('.gz') && names.includes(name.slice(0, -3));
  const found = names.filter((name) => pattern.test(name) && !isUnpacked(name));
  if (found.length > 1) throw new Error(`${dir} holds ${found.join(' and ')}. Keep one data set in a folder.`);
  return found[0] && join(dir, found[0]);
}

async function readPair(dir: string, names: string[], split: string): Promise<Pair | undefined> {
  const [imageFile, labelFile] = ['image', 'label'].map((kind) => findFile(dir, names, split, kind));
  if (!imageFile && !labelFile) return undefined;
  if (!imageFile || !labelFile) {
    throw new Error(`${imageFile ?? labelFile} has no file of ${imageFile ? 'labels' : 'images'} beside it. Add it.`);
  }
  const [{ data, shape }, labels] = await Promise.all([readIdx(imageFile), readIdx(labelFile)]);
  const [count = 0, height, width, channels = 1, ...more] = shape;
  if (!(data instanceof Uint8Array) || !count || !height || !width || ![1, 3].includes(channels) || more.length > 0) {
    const found = `a ${data.constructor.name} of the shape [${shape.join(', ')}]`;
    throw new Error(`${imageFile} must hold grey or RGB pictures as bytes, but holds ${found}.`);
  }
  if (labels.data.length !== count || !labels.data.every(Number.isInteger)) {
    throw new Error(`${labelFile} must hold one whole number for each of the ${count} pictures in ${imageFile}.`);
  }
  return { x: { data, shape: [count, height, width, channels] }, labels: labels.data };
}

/** Reads files that are named like MNIST's. `names` are the IDX files in `dir`. */
export async function fromIdx(dir: string, names: string[]): Promise<Collection> {
  const [train, test] = await Promise.all([readPair(dir, names, 'train'), readPair(dir, names, 't10k|test')]);
  if (!train) throw new Error(`${dir} has no train-images-idx3-ubyte and train-labels-idx1-ubyte, plain or gzipped.`);
  if (test && String(test.x.shape.slice(1)) !== String(train.x.shape.slice(1))) {
    throw new Error(`The training and test pictures in ${dir} differ in size. Use the files of one data set.`);
  }
  const values = [...new Set([...train.labels, ...(test?.labels ?? [])])].sort((a, b) => a - b);
  if (values.length > MAX_CLASSES) throw new Error(`${dir} has ${values.length} classes. The limit is ${MAX_CLASSES}.`);
  const classOf = new Map(values.map((value, index) => [value, index]));
  const numbered = ({ x, labels }: Pair): Pictures => ({
    x,
    y: Int32Array.from(labels, (label) => classOf.get(label)!),
  });
  const classes = fashionClasses(train.labels) ?? values.map(String);
  return { train: numbered(train), test: test && numbered(test), classes, background: 0, notes: [] };
}
