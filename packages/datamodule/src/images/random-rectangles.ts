// Rectangles with the distributions of torchvision's RandomResizedCrop and RandomErasing.
import type { Random } from '../random/random.ts';
import type { Picture, Rectangle } from './picture.ts';
import type { Range, RectangleRanges } from './transform-options.ts';

type Ranges = Required<RectangleRanges>;

const ATTEMPTS = 10;

export const uniform = ([min, max]: Range, random: Random): number => min + (max - min) * random.float();

function drawSides({ height, width }: Picture, { scale, ratio }: Ranges, random: Random): [number, number] {
  const area = height * width * uniform(scale, random);
  const proportion = Math.exp(uniform([Math.log(ratio[0]), Math.log(ratio[1])], random));
  return [Math.round(Math.sqrt(area / proportion)), Math.round(Math.sqrt(area * proportion))];
}

function placed(picture: Picture, height: number, width: number, random: Random): Rectangle {
  return { top: random.int(picture.height - height + 1), left: random.int(picture.width - width + 1), height, width };
}

/** If no draw fits, this gives the largest rectangle in the middle whose ratio is in range. */
export function rectangleToCrop(picture: Picture, ranges: Ranges, random: Random): Rectangle {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const [height, width] = drawSides(picture, ranges, random);
    const fits = height > 0 && width > 0 && height <= picture.height && width <= picture.width;
    if (fits) return placed(picture, height, width, random);
  }
  const height = Math.max(1, Math.min(picture.height, Math.round(picture.width / ranges.ratio[0])));
  const width = Math.max(1, Math.min(picture.width, Math.round(picture.height * ranges.ratio[1])));
  return { top: (picture.height - height) >> 1, left: (picture.width - width) >> 1, height, width };
}

/** Here `ratio` is the height divided by the width. If no draw fits, there is no rectangle. */
export function rectangleToErase(picture: Picture, ranges: Ranges, random: Random): Rectangle | undefined {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const [width, height] = drawSides(picture, ranges, random);
    if (height < picture.height && width < picture.width) return placed(picture, height, width, random);
  }
  return undefined;
}
