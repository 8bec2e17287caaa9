// Resizing with Pillow's arithmetic: first across and then down, with weights in fixed point, and rounded to bytes after
// each pass. Both passes are one routine, which resizes the rows and writes them as columns.
import type { NdArray } from '@x/collections';
import { checkOptionNames } from '@x/options';
import { allocateBytes } from '@x/platform';
import { FILTER_NAMES, nearestOf, tapsOf, type ResizeFilter, type Taps } from './filters.ts';
import { checkChoice, heightAndWidth, type ImageSize } from './image-options.ts';
import { pick } from './move-pixels.ts';
import { hasBytes, pictureOf, toNdArray, wholeOf, type Picture, type Rectangle } from './picture.ts';

const SPARE_BYTES = 3;
const FRACTION_BITS = 22;
const HALF = 1 << (FRACTION_BITS - 1);

function toByte(sum: number): number {
  const value = sum >> FRACTION_BITS;
  return (value & ~255) === 0 ? value : value < 0 ? 0 : 255;
}

function inFixedPoint(weights: Float64Array): Int32Array {
  const fixed = new Int32Array(weights.length);
  for (let at = 0; at < fixed.length; at++) fixed[at] = weights[at]! * 2 * HALF + (weights[at]! < 0 ? -0.5 : 0.5);
  return fixed;
}

/** Bytes with room behind them, so that the last pixel too can be read as a word of four bytes. */
function withSpareBytes({ data }: Picture): DataView {
  if (data.byteOffset + data.length + SPARE_BYTES <= data.buffer.byteLength) {
    return new DataView(data.buffer, data.byteOffset, data.length + SPARE_BYTES);
  }
  const copy = new Uint8Array(allocateBytes(data.length + SPARE_BYTES));
  copy.set(data);
  return new DataView(copy.buffer);
}

/** Three channels are read and written as one word, since each access to memory costs a check of its bounds. */
function resizeByteRows(picture: Picture, taps: Taps): Uint8Array {
  const { height, width, channels } = picture;
  const { firsts, counts, stride } = taps;
  const weights = inFixedPoint(taps.weights);
  const length = firsts.length * height * channels;
  const source = withSpareBytes(picture);
  const target = new DataView(allocateBytes(length + SPARE_BYTES));
  for (let column = 0, to = 0; column < firsts.length; column++) {
    const firstTap = column * stride;
    const endTap = firstTap + counts[column]!;
    for (
      let row = 0, first = firsts[column]! * channels;
      row < height;
      row++, first += width * channels, to += channels
    ) {
      for (let channel = 0; channel < channels; channel += 3) {
        let red = HALF;
        let green = HALF;
        let blue = HALF;
        for (let tap = firstTap, from = first + channel; tap < endTap; tap++, from += channels) {
          const weight = weights[tap]!;
          const word = source.getInt32(from, true);
          red = (red + Math.imul(word & 255, weight)) | 0;
          green = (green + Math.imul((word >> 8) & 255, weight)) | 0;
          blue = (blue + Math.imul((word >> 16) & 255, weight)) | 0;
        }
        // What reaches past this pixel is overwritten by the next.
        const fits = (red | green | blue) >> (FRACTION_BITS + 8) === 0;
        const blend = fits
          ? (red >> FRACTION_BITS) | ((green >> FRACTION_BITS) << 8) | ((blue >> FRACTION_BITS) << 16)
          : toByte(red) | (toByte(green) << 8) | (toByte(blue) << 16);
        target.setInt32(to + channel, blend, true);
      }
    }
  }
  return new Uint8Array(target.buffer, 0, length);
}

function resizeFloatRows({ data, height, width, channels }: Picture, taps: Taps): Float32Array {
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
  return result;
}

function resizeAndTranspose(picture: Picture, taps: Taps): Picture {
  const data = hasBytes(picture) ? resizeByteRows(picture, taps) : resizeFloatRows(picture, taps);
  return { data, height: taps.firsts.length, width: picture.height, channels: picture.channels };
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
  return resizeAndTranspose(resizeAndTranspose(picture, tapsOf(across, filter)), tapsOf(down, filter));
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
