import { checkOptionNames, checkOptionsObject } from '@x/options';
import { checkInteger, show } from '@x/options/values';
import { FILTER_NAMES, type ResizeFilter } from './filters.ts';
import { checkChoice, heightAndWidth, type ImageSize } from './image-options.ts';

/** The least and the greatest value that may be drawn. */
export type Range = readonly [min: number, max: number];

/** A rectangle's share of the picture's area, and its width divided by its height, or for erasing the reverse. */
export interface RectangleRanges {
  scale?: Range;
  ratio?: Range;
}

/** A number `n` is a factor from `1 - n` to `1 + n`, or for `hue` a turn of the colour wheel from `-n` to `n`. */
export type ColorJitter = Partial<Record<'brightness' | 'contrast' | 'saturation' | 'hue', number | Range>>;

/** What `imageTransform` does, in this order. */
export interface ImageTransformOptions {
  /** Resizes to `[height, width]`, or the shorter side to this number. */
  resize?: ImageSize;
  /** Black pixels to add on each side before `randomCrop` or `centerCrop`. */
  padding?: number;
  /** Cuts out this size at a random place. */
  randomCrop?: ImageSize;
  /** Cuts out this size from the middle, as evaluation does where training has a random crop. */
  centerCrop?: ImageSize;
  /** Resizes a random rectangle to this size. By default `scale` is `[0.08, 1]` and `ratio` is `[3 / 4, 4 / 3]`. */
  randomResizedCrop?: ImageSize | ({ size: ImageSize } & RectangleRanges);
  /** Mirrors half of the pictures, left to right. */
  randomFlip?: boolean;
  /** Turns by up to this many degrees either way, or counter-clockwise within a range. The corners become black. */
  randomRotation?: number | Range;
  /** Changes these at random, in a random order. */
  colorJitter?: ColorJitter;
  /** Subtracted from the values, once bytes are scaled to [0, 1]: one number, or one for each channel. */
  mean?: number | readonly number[];
  /** Then divides the values: one number, or one for each channel. */
  std?: number | readonly number[];
  /** Zeroes a random rectangle. By default the chance `p` is 0.5, `scale` `[0.02, 0.33]` and `ratio` `[0.3, 3.3]`. */
  randomErasing?: boolean | ({ p?: number } & RectangleRanges);
  /** How `resize` and `randomResizedCrop` blend pixels. The default is `'bilinear'`, as in torchvision. */
  filter?: ResizeFilter;
  /** The fields that move with the picture. By default, all that have its height and width. */
  masks?: readonly string[];
  /** What a mask gets where padding or rotation adds pixels. The default is 0. */
  maskFill?: number;
}

const CROPS = ['randomCrop', 'centerCrop', 'randomResizedCrop'] as const;
const OTHERS = ['resize', 'padding', 'randomFlip', 'randomRotation', 'colorJitter', 'mean', 'std', 'randomErasing'];

export function checkedRange(name: string, range: Range, least: number, most: number): Range {
  const isPair = Array.isArray(range) && range.length === 2 && range.every(Number.isFinite);
  if (isPair && least <= range[0] && range[0] <= range[1] && range[1] <= most) return range;
  throw new RangeError(`${name} must give a range [min, max] within ${least} to ${most}, not ${show(range)}.`);
}

/** The ranges of a random rectangle, with their defaults. */
export function rectangleRanges(
  name: string,
  given: RectangleRanges,
  defaults: Required<RectangleRanges>,
  otherKey: string,
): Required<RectangleRanges> {
  checkOptionsObject(name, given, ['scale', 'ratio', otherKey]);
  return {
    scale: checkedRange(`${name}.scale`, given.scale ?? defaults.scale, 0, 1),
    ratio: checkedRange(`${name}.ratio`, given.ratio ?? defaults.ratio, 0.001, 1000),
  };
}

export function checkTransformOptions(options: ImageTransformOptions): void {
  checkOptionNames('imageTransform', options, [...CROPS, ...OTHERS, 'filter', 'masks', 'maskFill']);
  const { resize, padding = 0, randomFlip, mean = 0, std = 1, filter, masks = [], maskFill = 0 } = options;
  if (resize !== undefined) heightAndWidth('resize', resize);
  checkInteger('padding', padding, 0);
  checkInteger('maskFill', maskFill);
  checkChoice('randomFlip', randomFlip, [true, false]);
  checkChoice('filter', filter, FILTER_NAMES);
  const [crop, second] = CROPS.filter((name) => options[name] !== undefined);
  if (second) throw new TypeError(`Leave out either ${crop} or ${second}.`);
  if (padding > 0 && (!crop || crop === 'randomResizedCrop')) {
    throw new TypeError('padding is for a crop of a fixed size. Pass randomCrop too.');
  }
  if (!Array.isArray(masks)) throw new TypeError(`masks must be a list of fields, such as ['y'], not ${show(masks)}.`);
  if (![mean].flat().every(Number.isFinite)) throw new RangeError(`mean must be finite, not ${show(mean)}.`);
  if (![std].flat().every((value) => Number.isFinite(value) && value > 0)) {
    throw new RangeError(`std must be above 0, not ${show(std)}.`);
  }
}
