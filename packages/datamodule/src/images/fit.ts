import type { ResizeFilter } from './filters.ts';
import type { ImageOptions } from './image-options.ts';
import { crop } from './move-pixels.ts';
import type { Picture } from './picture.ts';
import { resize } from './resize.ts';

/** Python rounds a half to the even neighbour. */
const roundToEven = (value: number): number => (value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value));

/** Brings a picture to `size`, as Pillow's `ImageOps.fit`, `ImageOps.pad` or `Image.resize` does. */
export function fitTo(
  picture: Picture,
  size: readonly [number, number],
  { fit, filter, background }: { fit: ImageOptions['fit']; filter: ResizeFilter; background: number },
): Picture {
  if (fit === 'fill') return resize(picture, size, filter);
  const [height, width] = size;
  const isWider = picture.width / picture.height > width / height;
  if (fit === 'contain') {
    const innerHeight = isWider ? Math.max(1, roundToEven((picture.height / picture.width) * width)) : height;
    const innerWidth = isWider ? width : Math.max(1, roundToEven((picture.width / picture.height) * height));
    const [top, left] = [-roundToEven((height - innerHeight) / 2), -roundToEven((width - innerWidth) / 2)];
    return crop(resize(picture, [innerHeight, innerWidth], filter), { top, left, height, width }, background);
  }
  // Pillow holds the edges of the part that it keeps in float32.
  const middle = (whole: number, kept: number): [start: number, length: number] => {
    const start = (whole - kept) / 2;
    return [Math.fround(start), Math.fround(Math.fround(start + kept) - Math.fround(start))];
  };
  const [top, keptHeight] = middle(picture.height, isWider ? picture.height : picture.width / (width / height));
  const [left, keptWidth] = middle(picture.width, isWider ? (width / height) * picture.height : picture.width);
  return resize(picture, size, filter, { top, left, height: keptHeight, width: keptWidth });
}
