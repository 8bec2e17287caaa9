// Resizing with Pillow's arithmetic: first across and then down, with weights in fixed point, and rounded to bytes after
// each pass.
import type { NdArray } from '@x/collections';
import { checkOptionNames } from '@x/options';
import { FILTER_NAMES, nearestOf, tapsOf, type ResizeFilter, type Taps } from './filters.ts';
import { checkChoice, heightAndWidth, type ImageSize } from './image-options.ts';
import { crop, pick } from './move-pixels.ts';
import { hasBytes, pictureOf, toNdArray, wholeOf, type Picture, type Rectangle } from './picture.ts';
import { resizeBytes } from './resize-bytes.ts';

/** Resizes the rows and writes them as columns, so that it serves for both passes. */
function resizeFloatRows({ data, height, width, channels }: Picture, taps: Taps): Picture {
  const { firsts, counts, weights, stride } = taps;
  const result = new Float32Array(firsts.length * height * channels);
  for (let column = 0, to = 0; column < firsts.length; column++) {
    for (let row = 0; row < height; row++) {
      for (let channel = 0; channel < channels; channel++) {
        const first = (row * width + firsts[column]!) * channels + channel;
        let sum = 0;
        for (let tap = 0; tap < counts[column]!; tap++) {
          sum += data[first + tap * channels]! * weights[column * stride + tap]!;
        }
        result[to++] = sum;
      }
    }
  }
  return { data: result, height: firsts.length, width: height, channels };
}

/** Resizes the part in `box`, whose edges may lie within pixels. Bytes stay bytes, and other blends are float32. */
export function resize(
  picture: Picture,
  [height, width]: readonly [number, number],
  filter: ResizeFilter,
  box: Rectangle = wholeOf(picture),
): Picture {
  const across = { size: picture.width, start: box.left, length: box.width, count: width };
  const down = { size: picture.height, start: box.top, length: box.height, count: height };
  if ([across, down].every(({ size, length, count }) => size === length && size === count)) return picture;
  if (filter === 'nearest') return pick(picture, nearestOf(down), nearestOf(across));
  const [columns, rows] = [tapsOf(across, filter), tapsOf(down, filter)];
  if (!hasBytes(picture)) return resizeFloatRows(resizeFloatRows(picture, columns), rows);
  return { data: resizeBytes(picture, wholeOf(picture), columns, rows), height, width, channels: picture.channels };
}

/** Crops and then resizes, so that no pixel outside `part` counts. Bytes are read in place, which spares a copy. */
export function resizeCrop(
  picture: Picture,
  part: Rectangle,
  size: readonly [number, number],
  filter: ResizeFilter,
): Picture {
  if (filter === 'nearest' || !hasBytes(picture)) return resize(crop(picture, part, 0), size, filter);
  const taps = (length: number, count: number): Taps => tapsOf({ size: length, start: 0, length, count }, filter);
  const [height, width] = size;
  const data = resizeBytes(picture, part, taps(part.width, width), taps(part.height, height));
  return { data, height, width, channels: picture.channels };
}

/** Stretches a picture of bytes or floats to `size`, as Pillow's `Image.resize` does. The default filter is bicubic. */
export function resizeImage<Data extends Uint8Array | Float32Array>(
  image: NdArray<Data>,
  size: ImageSize,
  options: { filter?: ResizeFilter } = {},
): NdArray<Data> {
  checkOptionNames('resizeImage', options, ['filter']);
  checkChoice('filter', options.filter, FILTER_NAMES);
  const resized = resize(pictureOf('resizeImage', image), heightAndWidth('size', size), options.filter ?? 'bicubic');
  return toNdArray(resized, image.shape.length) as NdArray<Data>;
}
