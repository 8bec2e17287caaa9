import { isNdArray, type NdArray, type TypedArray } from '@x/collections';
import { show } from '@x/options/values';
import { sizeOf } from '../datasets/allocate.ts';

/** A picture's values, row by row, with the channels of a pixel side by side. */
export interface Picture {
  data: TypedArray;
  height: number;
  width: number;
  channels: number;
}

export interface Rectangle {
  top: number;
  left: number;
  height: number;
  width: number;
}

export function pictureOf(owner: string, x: unknown): Picture {
  if (!isNdArray(x) || ![2, 3].includes(x.shape.length) || sizeOf(x.shape) !== x.data.length || x.data.length === 0) {
    const given = isNdArray(x) ? `${x.data.length} values of the shape ${show(x.shape)}` : show(x);
    throw new TypeError(`${owner} needs an x of [height, width] or [height, width, channels], not ${given}.`);
  }
  return { data: x.data, height: x.shape[0]!, width: x.shape[1]!, channels: x.shape[2] ?? 1 };
}

export const toNdArray = ({ data, height, width, channels }: Picture, rank = 3): NdArray => ({
  data,
  shape: [height, width, channels].slice(0, rank),
});

export const hasBytes = ({ data }: Picture): boolean => data instanceof Uint8Array || data instanceof Uint8ClampedArray;

export const wholeOf = ({ height, width }: Picture): Rectangle => ({ top: 0, left: 0, height, width });
