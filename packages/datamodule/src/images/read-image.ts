import { readFile } from 'node:fs/promises';
import type { NdArray } from '@x/collections';
import { messageOf } from '../check.ts';
import { checkImageOptions, heightAndWidth, MAX_PIXELS, type ImageOptions } from './image-options.ts';
import { loadSharp } from './load-sharp.ts';

async function decode(bytes: Buffer, options: ImageOptions): Promise<NdArray<Uint8Array>> {
  const { size, fit = 'cover', channels = 3, background: grey = 255, maxPixels = MAX_PIXELS, lenient } = options;
  const background = { r: grey, g: grey, b: grey };
  const image = loadSharp()(bytes, {
    autoOrient: true,
    limitInputPixels: maxPixels,
    failOn: lenient ? 'error' : 'warning',
  });
  if (size !== undefined) {
    const [height, width] = heightAndWidth('size', size);
    image.resize({ height, width, fit, background });
  }
  const { data, info } = await image
    .flatten({ background })
    .toColourspace(channels === 1 ? 'b-w' : 'srgb')
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { data: new Uint8Array(data), shape: [info.height, info.width, info.channels] };
}

async function explain(error: unknown, bytes: Buffer | undefined, options: ImageOptions): Promise<string> {
  const problem = messageOf(error).trim().split('\n')[0]!;
  if (!bytes) return `${problem}. Check the path.`;
  if (bytes.length === 0) return 'the file is empty. Replace it or remove it.';
  const header = loadSharp()(bytes, { limitInputPixels: false }).metadata();
  const { width = 0, height = 0 } = await header.catch(() => ({ width: 0, height: 0 }));
  const { maxPixels = MAX_PIXELS } = options;
  if (width * height > maxPixels) {
    return `its ${width} x ${height} pixels are past the limit of ${maxPixels}. Shrink it, or raise maxPixels.`;
  }
  const hope = width > 0 && !options.lenient ? ' If it looks right, save it anew or use the option lenient.' : '';
  return `it is damaged, or not a picture (${problem}). Replace it or remove it.${hope}`;
}

/** Decodes a PNG or JPEG file into bytes of the shape `[height, width, channels]`, upright and without alpha. */
export async function readImage(file: string | URL, options: ImageOptions = {}): Promise<NdArray<Uint8Array>> {
  checkImageOptions('readImage', options);
  loadSharp();
  let bytes: Buffer | undefined;
  try {
    // Given a path, libvips would read brackets in it as options, and cache by name.
    bytes = await readFile(file);
    return await decode(bytes, options);
  } catch (cause) {
    throw new Error(`Cannot read ${file}: ${await explain(cause, bytes, options)}`, { cause });
  }
}
