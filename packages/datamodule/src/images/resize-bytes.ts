// The inner loops of resizing bytes, where most of a loader's own time goes. Each access to memory costs a check of its
// bounds, so three channels are read and written as one word of four bytes. What a word writes past its pixel is
// overwritten by the next.
import { allocateBytes } from '@x/platform';
import type { Taps } from './filters.ts';
import type { Picture } from './picture.ts';

const FRACTION_BITS = 22;
const HALF = 1 << (FRACTION_BITS - 1);
/** Room behind the last pixel, for its word and for those of taps with the weight 0. */
const SPARE_BYTES = 16;

/** Makes one new column. It reads the taps of each row from `first` on, and writes the pixels from `to` on. */
type Blend = (picture: Words, weights: Int32Array, first: number, target: DataView, to: number) => void;
type Words = Omit<Picture, 'data'> & { words: DataView };

function toByte(sum: number): number {
  const value = sum >> FRACTION_BITS;
  return (value & ~255) === 0 ? value : value < 0 ? 0 : 255;
}

const blendAny: Blend = ({ words, height, width, channels }, weights, first, target, to) => {
  for (let row = 0; row < height; row++, first += width * channels, to += channels) {
    for (let channel = 0; channel < channels; channel += 3) {
      let red = HALF;
      let green = HALF;
      let blue = HALF;
      for (let tap = 0, from = first + channel; tap < weights.length; tap++, from += channels) {
        const word = words.getInt32(from, true);
        red = (red + Math.imul(word & 255, weights[tap]!)) | 0;
        green = (green + Math.imul((word >> 8) & 255, weights[tap]!)) | 0;
        blue = (blue + Math.imul((word >> 16) & 255, weights[tap]!)) | 0;
      }
      target.setInt32(to + channel, toByte(red) | (toByte(green) << 8) | (toByte(blue) << 16), true);
    }
  }
};

/** For RGB and up to four weights, none of them negative, as in bilinear resizing to at least half the size. */
const blendFew: Blend = ({ words, height, width }, weights, first, target, to) => {
  const w0 = weights[0]! | 0;
  const w1 = weights[1]! | 0;
  const w2 = weights[2]! | 0;
  const w3 = weights[3]! | 0;
  const { imul } = Math;
  for (let row = 0; row < height; row++, first = (first + 3 * width) | 0, to = (to + 3) | 0) {
    const a = words.getInt32(first, true);
    const b = words.getInt32((first + 3) | 0, true);
    let red = (HALF + imul(a & 255, w0) + imul(b & 255, w1)) | 0;
    let green = (HALF + imul((a >> 8) & 255, w0) + imul((b >> 8) & 255, w1)) | 0;
    let blue = (HALF + imul((a >> 16) & 255, w0) + imul((b >> 16) & 255, w1)) | 0;
    if ((w2 | w3) !== 0) {
      const c = words.getInt32((first + 6) | 0, true);
      const d = words.getInt32((first + 9) | 0, true);
      red = (red + imul(c & 255, w2) + imul(d & 255, w3)) | 0;
      green = (green + imul((c >> 8) & 255, w2) + imul((d >> 8) & 255, w3)) | 0;
      blue = (blue + imul((c >> 16) & 255, w2) + imul((d >> 16) & 255, w3)) | 0;
    }
    target.setInt32(
      to,
      (red >> FRACTION_BITS) | ((green >> FRACTION_BITS) << 8) | ((blue >> FRACTION_BITS) << 16),
      true,
    );
  }
};

function wordsOf({ data, height, width, channels }: Picture): Words {
  let bytes = data;
  if (data.byteOffset + data.length + SPARE_BYTES > data.buffer.byteLength) {
    bytes = new Uint8Array(allocateBytes(data.length + SPARE_BYTES));
    bytes.set(data);
  }
  return { words: new DataView(bytes.buffer, bytes.byteOffset), height, width, channels };
}

/** Resizes each row, and gives the result with rows and columns swapped. */
export function resizeByteRows(picture: Picture, { firsts, counts, weights, stride }: Taps): Uint8Array {
  const { height, channels } = picture;
  const fixed = new Int32Array(weights.length);
  let isNonNegative = true;
  for (let at = 0; at < fixed.length; at++) {
    fixed[at] = weights[at]! * 2 * HALF + (weights[at]! < 0 ? -0.5 : 0.5);
    isNonNegative &&= fixed[at]! >= 0;
  }
  const length = firsts.length * height * channels;
  const [source, target] = [wordsOf(picture), new DataView(allocateBytes(length + SPARE_BYTES))];
  for (let column = 0; column < firsts.length; column++) {
    const own = fixed.subarray(column * stride, column * stride + counts[column]!);
    const blend = channels === 3 && own.length <= 4 && isNonNegative ? blendFew : blendAny;
    blend(source, own, firsts[column]! * channels, target, column * height * channels);
  }
  return new Uint8Array(target.buffer, 0, length);
}
