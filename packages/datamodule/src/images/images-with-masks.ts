import { relative } from 'node:path';
import type { NdArray } from '@x/collections';
import { checkOptionsObject } from '@x/options';
import type { IndexedDataset } from '../datasets/dataset.ts';
import { withRecipe } from '../datasets/portable.ts';
import { checkImageOptions, type ImageOptions } from './image-options.ts';
import { listImages } from './list-images.ts';
import { loadSharp } from './load-sharp.ts';
import { readImage } from './read-image.ts';

/** A picture `[height, width, channels]`, and each pixel's class `[height, width]`. */
export interface MaskSample {
  x: NdArray<Uint8Array>;
  y: NdArray<Uint8Array>;
}

const OPTIONS = ['channels', 'colours', 'background', 'maxPixels', 'lenient'] as const;

/** The pictures in a folder, by their paths there without the extension. */
async function filesByName(folder: string): Promise<Map<string, string>> {
  const named = new Map<string, string>();
  for (const file of (await listImages(folder)).files) {
    const name = relative(folder, file)
      .normalize()
      .replace(/\.\w+$/, '');
    if (named.has(name)) throw new Error(`${named.get(name)} and ${file} have the same name. Keep one.`);
    named.set(name, file);
  }
  if (named.size === 0) throw new Error(`${folder} has no PNG or JPEG files.`);
  return named;
}

/**
 * A dataset of the pictures in one folder, each with the PNG mask of the same name in another. They keep their size, so
 * resize them with `imageTransform`. Worker threads can read it.
 */
export async function imagesWithMasks(
  pictureFolder: string,
  maskFolder: string,
  options: Pick<ImageOptions, (typeof OPTIONS)[number]> = {},
): Promise<IndexedDataset<Promise<MaskSample>>> {
  checkOptionsObject('imagesWithMasks', options, OPTIONS);
  checkImageOptions('imagesWithMasks', options);
  // If only workers held sharp's libraries, the last worker to end would unload them under their own threads.
  loadSharp();
  const [pictures, masks] = [await filesByName(pictureFolder), await filesByName(maskFolder)];
  const pairs = [...pictures].map(([name, picture]) => {
    const mask = masks.get(name);
    if (mask) return { picture, mask };
    throw new Error(`${picture} has no mask ${name}.png in ${maskFolder}. Add one, or remove the picture.`);
  });
  const get = async (index: number): Promise<MaskSample> => {
    const pair = pairs[index];
    if (!pair) throw new RangeError(`There is no picture ${index} among ${pairs.length}.`);
    const x = await readImage(pair.picture, options);
    const { data, shape } = await readImage(pair.mask, { mask: true, maxPixels: options.maxPixels });
    const [size, maskSize] = [x.shape, shape].map(([height, width]) => `${width} x ${height}`);
    if (size === maskSize) return { x, y: { data, shape: shape.slice(0, 2) } };
    throw new RangeError(`${pair.picture} has ${size} pixels when upright, but its mask ${pair.mask} has ${maskSize}.`);
  };
  const args = [pictureFolder, maskFolder, options];
  return withRecipe({ length: pairs.length, get }, '@x/datamodule/images', 'imagesWithMasks', args);
}
