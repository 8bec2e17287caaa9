import type { NdArray } from '@x/collections';
import type { IndexedDataset } from '../datasets/dataset.ts';
import { withRecipe } from '../datasets/portable.ts';
import { checkImageOptions, type ImageOptions } from './image-options.ts';
import { loadSharp } from './load-sharp.ts';
import { readImage } from './read-image.ts';

/** A picture, as bytes of the shape `[height, width, channels]`, and its label. */
export interface ImageSample {
  x: NdArray<Uint8Array>;
  y: number;
}

/** Picture files with a label each. A file is decoded when its sample is asked for. */
export interface ImageDataset extends IndexedDataset<Promise<ImageSample>> {
  /** Each sample's path. */
  readonly files: readonly string[];
  /** Each sample's label, as `stratify` takes them. */
  readonly labels: readonly number[];
  get(index: number): Promise<ImageSample>;
}

/** A dataset of these files and labels. Worker threads can read it. */
export function imageFiles(
  files: readonly string[],
  labels: ArrayLike<number>,
  options: ImageOptions = {},
): ImageDataset {
  checkImageOptions('imageFiles', options);
  if (files.length !== labels.length) {
    throw new RangeError(`imageFiles needs one label for each of its ${files.length} files, but has ${labels.length}.`);
  }
  // If only workers held sharp's libraries, the last worker to end would unload them under their own threads.
  loadSharp();
  const dataset: ImageDataset = {
    length: files.length,
    files: [...files],
    labels: Array.from(labels),
    async get(index) {
      const file = dataset.files[index];
      if (file === undefined) throw new RangeError(`There is no picture ${index} among ${dataset.length}.`);
      return { x: await readImage(file, options), y: dataset.labels[index]! };
    },
  };
  return withRecipe(dataset, '@x/datamodule/images', 'imageFiles', [dataset.files, dataset.labels, options]);
}
