import type { Random } from '../random/random.ts';
import type { ResizeFilter } from './filters.ts';
import { heightAndWidth, type ImageSize } from './image-options.ts';
import { crop, mirror, rotate } from './move-pixels.ts';
import type { Picture } from './picture.ts';
import { rectangleToCrop, uniform } from './random-rectangles.ts';
import { resize, resizeCrop } from './resize.ts';
import { checkedRange, rectangleRanges, type ImageTransformOptions, type Range } from './transform-options.ts';

/** Moves the pixels of a picture or of one of its masks, which differ only in how they are blended and filled. */
export type Move = (picture: Picture, style: { filter: ResizeFilter; fill: number }) => Picture;

/** Draws one move for a picture, so that its masks can make the same. */
type GeometryStep = (picture: Picture, random: Random) => Move;

function resizing(size: ImageSize): GeometryStep {
  return ({ height, width }) => {
    const scaled = (side: number): number => Math.floor(((size as number) * side) / Math.min(height, width));
    const sides = heightAndWidth('resize', typeof size === 'number' ? [scaled(height), scaled(width)] : size);
    return (picture, { filter }) => resize(picture, sides, filter);
  };
}

function cropping(name: 'randomCrop' | 'centerCrop', size: ImageSize, padding = 0): GeometryStep {
  const [height, width] = heightAndWidth(name, size);
  return (whole, random) => {
    const place = (slack: number): number => {
      if (slack >= 0) return (name === 'randomCrop' ? random.int(slack + 1) : slack >> 1) - padding;
      const own = `${whole.height} x ${whole.width}`;
      throw new RangeError(`A crop of ${height} x ${width} does not fit in ${own} pixels. Resize, or add padding.`);
    };
    const top = place(whole.height + 2 * padding - height);
    const left = place(whole.width + 2 * padding - width);
    return (picture, { fill }) => crop(picture, { top, left, height, width }, fill);
  };
}

function resizedCropping(option: NonNullable<ImageTransformOptions['randomResizedCrop']>): GeometryStep {
  const given = typeof option === 'object' && !('length' in option) ? option : { size: option };
  const ranges = rectangleRanges('randomResizedCrop', given, { scale: [0.08, 1], ratio: [3 / 4, 4 / 3] }, 'size');
  const sides = heightAndWidth('randomResizedCrop', given.size);
  return (whole, random) => {
    const rectangle = rectangleToCrop(whole, ranges, random);
    return (picture, { filter }) => resizeCrop(picture, rectangle, sides, filter);
  };
}

const flipping: GeometryStep = (_, random) => (random.int(2) === 1 ? mirror : (picture) => picture);

function rotating(option: number | Range): GeometryStep {
  const range = checkedRange('randomRotation', typeof option === 'number' ? [-option, option] : option, -360, 360);
  return (_, random) => {
    const degrees = uniform(range, random);
    return (picture, { fill }) => rotate(picture, degrees, fill);
  };
}

/** The steps that move pixels, in their order. */
export function geometrySteps(options: ImageTransformOptions): GeometryStep[] {
  const { resize: size, padding, randomCrop, centerCrop, randomResizedCrop, randomFlip, randomRotation } = options;
  return [
    size !== undefined && resizing(size),
    randomCrop !== undefined && cropping('randomCrop', randomCrop, padding),
    centerCrop !== undefined && cropping('centerCrop', centerCrop, padding),
    randomResizedCrop !== undefined && resizedCropping(randomResizedCrop),
    randomFlip === true && flipping,
    randomRotation !== undefined && rotating(randomRotation),
  ].filter((step) => step !== false);
}
