import { checkOptionNames } from '@x/options';
import { checkInteger, show } from '@x/options/values';
import { FILTER_NAMES, type ResizeFilter } from './filters.ts';

/** The side of a square, or `[height, width]`, in pixels. */
export type ImageSize = number | readonly [height: number, width: number];

/** How a picture file becomes an array. */
export interface ImageOptions {
  /** Resizes to this. By default a picture keeps its size. */
  size?: ImageSize;
  /** If the proportions differ from `size`: cut the edges (`'cover'`, the default), add margins, or stretch. */
  fit?: 'cover' | 'contain' | 'fill';
  /** One of Pillow's filters, by default `'bicubic'`. `'vips'` is sharp's own resizing, which is quicker on large files. */
  filter?: ResizeFilter | 'vips';
  /** 1 for grey, or 3 for RGB, which is the default. */
  channels?: 1 | 3;
  /**
   * `'plain'`, the default, converts as Pillow and torchvision do, by simple formulas on the stored values.
   * `'managed'` applies the file's colour profile, and makes grey by the brightness that the eye sees.
   */
  colours?: 'plain' | 'managed';
  /** Reads a PNG file's palette indices or grey levels as labels, in one channel, and never blends them. */
  mask?: boolean;
  /** The grey level behind transparent pixels and in margins, from 0 to 255. The default is white, or 0 in a mask. */
  background?: number;
  /** A larger picture is refused by its header, before any decoding. The default is 250 million. */
  maxPixels?: number;
  /** Reads a picture about which the decoder only warns. Parts of it may be wrong. The default is false. */
  lenient?: boolean;
}

export const MAX_PIXELS = 250_000_000;

export function heightAndWidth(name: string, size: ImageSize): readonly [number, number] {
  const sides = typeof size === 'number' ? ([size, size] as const) : size;
  if (!Array.isArray(sides) || sides.length !== 2 || !sides.every((side) => Number.isInteger(side) && side > 0)) {
    throw new RangeError(`${name} must be a whole number of pixels or [height, width], not ${show(size)}.`);
  }
  if (sides[0] * sides[1] > MAX_PIXELS) throw new RangeError(`${name} is past the limit of ${MAX_PIXELS} pixels.`);
  return sides;
}

export function checkChoice(name: string, value: unknown, choices: readonly unknown[]): void {
  if (value === undefined || choices.includes(value)) return;
  throw new RangeError(`${name} must be one of ${choices.map(show).join(', ')}, not ${show(value)}.`);
}

export function checkImageOptions(owner: string, options: ImageOptions, otherKeys: string[] = []): void {
  checkOptionNames(owner, options, [
    'size',
    'fit',
    'filter',
    'channels',
    'colours',
    'mask',
    'background',
    'maxPixels',
    'lenient',
    ...otherKeys,
  ]);
  const { size, fit, filter, channels, colours, mask, background = 0, maxPixels = 1, lenient } = options;
  if (size !== undefined) heightAndWidth('size', size);
  checkChoice('fit', fit, ['cover', 'contain', 'fill']);
  checkChoice('filter', filter, [...FILTER_NAMES, 'vips']);
  checkChoice('channels', channels, [1, 3]);
  checkChoice('colours', colours, ['plain', 'managed']);
  checkChoice('mask', mask, [true, false]);
  if (mask && channels === 3) throw new RangeError('A mask has one channel. Leave out channels.');
  checkChoice('lenient', lenient, [true, false]);
  checkInteger('maxPixels', maxPixels, 1);
  if (!Number.isInteger(background) || background < 0 || background > 255) {
    throw new RangeError(`background must be a grey level from 0 to 255, not ${show(background)}.`);
  }
}
