import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { isMainThread } from 'node:worker_threads';
import type { NdArray } from '@x/collections';
import type { Sharp } from 'sharp';
import { messageOf } from '../check.ts';
import { fitTo } from './fit.ts';
import { checkImageOptions, heightAndWidth, MAX_PIXELS, type ImageOptions } from './image-options.ts';
import { labelsAsGrey, NoMaskError } from './labels-as-grey.ts';
import { loadSharp } from './load-sharp.ts';
import { toNdArray, type Picture } from './picture.ts';
import { cmykToRgb, rgbToGrey } from './plain-colours.ts';

/** A worker has nothing else to do meanwhile, and a read that blocks takes a quarter of the CPU time. */
const read: (file: string | URL) => Buffer | Promise<Buffer> = isMainThread ? readFile : readFileSync;

async function open(bytes: Buffer, { colours, mask, maxPixels = MAX_PIXELS, lenient }: ImageOptions): Promise<Sharp> {
  const sharp = loadSharp();
  const isPlain = colours !== 'managed';
  const image = sharp(mask ? labelsAsGrey(bytes) : bytes, {
    autoOrient: true,
    ignoreIcc: isPlain,
    limitInputPixels: maxPixels,
    failOn: lenient ? 'error' : 'warning',
  });
  if (!isPlain || (await image.metadata()).space !== 'cmyk') return image;
  // Left to itself, sharp converts inks by a printer's profile, even for a file that has none.
  const inks = image.pipelineColourspace('cmyk').toColourspace('cmyk').removeAlpha();
  const { data, info } = await inks.raw().toBuffer({ resolveWithObject: true });
  return sharp(cmykToRgb(data), {
    raw: { width: info.width, height: info.height, channels: 3 },
    limitInputPixels: false,
  });
}

async function decode(bytes: Buffer, options: ImageOptions): Promise<NdArray<Uint8Array>> {
  const { fit = 'cover', filter = 'bicubic', colours, mask, channels = mask ? 1 : 3 } = options;
  const { background: grey = mask ? 0 : 255 } = options;
  const size = options.size === undefined ? undefined : heightAndWidth('size', options.size);
  const background = { r: grey, g: grey, b: grey };
  const image = await open(bytes, options);
  if (size && filter === 'vips') {
    image.resize({ height: size[0], width: size[1], fit, background, kernel: mask ? 'nearest' : 'lanczos3' });
  }
  const { data, info } = await image
    .flatten({ background })
    .toColourspace(channels === 1 && colours === 'managed' && !mask ? 'b-w' : 'srgb')
    .raw()
    .toBuffer({ resolveWithObject: true });
  const pixels =
    info.channels === channels ? new Uint8Array(data.buffer, data.byteOffset, data.length) : rgbToGrey(data);
  let picture: Picture = { data: pixels, height: info.height, width: info.width, channels };
  if (size && filter !== 'vips') {
    picture = fitTo(picture, size, { fit, filter: mask ? 'nearest' : filter, background: grey });
  }
  return toNdArray(picture) as NdArray<Uint8Array>;
}

async function explain(error: unknown, bytes: Buffer | undefined, options: ImageOptions): Promise<string> {
  const problem = messageOf(error).trim().split('\n')[0]!;
  if (!bytes) return `${problem}. Check the path.`;
  if (bytes.length === 0) return 'the file is empty. Replace it or remove it.';
  if (error instanceof NoMaskError) return `${problem}. A mask must be a PNG file with a palette or with 8-bit grey.`;
  const header = loadSharp()(bytes, { limitInputPixels: false }).metadata();
  const { width = 0, height = 0 } = await header.catch(() => ({ width: 0, height: 0 }));
  const { maxPixels = MAX_PIXELS } = options;
  if (width * height > maxPixels) {
    return `its ${width} x ${height} pixels are past the limit of ${maxPixels}. Shrink it, or raise maxPixels.`;
  }
  const hope = width > 0 && !options.lenient ? ' If it looks right, save it anew or use the option lenient.' : '';
  return `it is damaged, or not a picture (${problem}). Replace it or remove it.${hope}`;
}

/** Decodes a PNG or JPEG file, or its content, into bytes `[height, width, channels]`, upright and without alpha. */
export async function readImage(
  file: string | URL | Uint8Array,
  options: ImageOptions = {},
): Promise<NdArray<Uint8Array>> {
  checkImageOptions('readImage', options);
  loadSharp();
  let bytes: Buffer | undefined;
  try {
    // Given a path, libvips would read brackets in it as options, and cache by name.
    bytes = file instanceof Uint8Array ? Buffer.from(file) : await read(file);
    return await decode(bytes, options);
  } catch (cause) {
    const name = file instanceof Uint8Array ? `a picture of ${file.length} bytes` : file;
    throw new Error(`Cannot read ${name}: ${await explain(cause, bytes, options)}`, { cause });
  }
}
