// The operations that move pixels without blending them, and so serve for masks as well as pictures.
import { allocate } from '../datasets/allocate.ts';
import type { Picture, Rectangle } from './picture.ts';

function filled({ data, channels }: Picture, height: number, width: number, fill: number): Picture {
  const value = data[Symbol.toStringTag].startsWith('Big') ? (BigInt(fill) as never) : fill;
  return { data: allocate(data, height * width * channels).fill(value), height, width, channels };
}

/** The pixels in `window`, which may reach past the edges. There they are `fill`. */
export function crop(picture: Picture, window: Rectangle, fill: number): Picture {
  const { data, height, width, channels } = picture;
  if (window.top === 0 && window.left === 0 && window.height === height && window.width === width) return picture;
  const result = filled(picture, window.height, window.width, fill);
  const [left, right] = [Math.max(0, window.left), Math.min(width, window.left + window.width)];
  const bottom = left < right ? Math.min(height, window.top + window.height) : 0;
  for (let row = Math.max(0, window.top); row < bottom; row++) {
    const line = data.subarray((row * width + left) * channels, (row * width + right) * channels);
    result.data.set(line, ((row - window.top) * window.width + left - window.left) * channels);
  }
  return result;
}

/** The picture made of these rows and columns. */
export function pick({ data, width, channels }: Picture, rows: Int32Array, columns: Int32Array): Picture {
  const picked = allocate(data, rows.length * columns.length * channels);
  for (let row = 0, at = 0; row < rows.length; row++) {
    for (let column = 0; column < columns.length; column++) {
      const from = (rows[row]! * width + columns[column]!) * channels;
      for (let channel = 0; channel < channels; channel++) picked[at++] = data[from + channel]!;
    }
  }
  return { data: picked, height: rows.length, width: columns.length, channels };
}

export function mirror(picture: Picture): Picture {
  const { data, width, channels } = picture;
  const mirrored = allocate(data, data.length);
  mirrored.set(data);
  const line = width * channels;
  for (let start = 0; start < data.length; start += line) mirrored.subarray(start, start + line).reverse();
  // Reversing a line has also reversed the channels of each pixel.
  for (let low = 0, high = channels - 1; low < high; low++, high--) {
    for (let at = 0; at < data.length; at += channels) {
      const value = mirrored[at + low]!;
      mirrored[at + low] = mirrored[at + high]!;
      mirrored[at + high] = value;
    }
  }
  return { ...picture, data: mirrored };
}

/** Turns counter-clockwise about the centre. Each pixel takes the nearest one's value, and the corners `fill`. */
export function rotate(picture: Picture, degrees: number, fill: number): Picture {
  const { data, height, width, channels } = picture;
  const result = filled(picture, height, width, fill);
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  for (let row = 0, at = 0; row < height; row++) {
    const y = row + 0.5 - height / 2;
    for (let column = 0; column < width; column++, at += channels) {
      const x = column + 0.5 - width / 2;
      const fromColumn = Math.floor(cos * x - sin * y + width / 2);
      const fromRow = Math.floor(sin * x + cos * y + height / 2);
      if (fromColumn < 0 || fromColumn >= width || fromRow < 0 || fromRow >= height) continue;
      const from = (fromRow * width + fromColumn) * channels;
      for (let channel = 0; channel < channels; channel++) result.data[at + channel] = data[from + channel]!;
    }
  }
  return result;
}
