import type { TypedArray } from '@x/collections';
import { allocateBytes } from '@x/platform';

type Constructor = new (buffer: ArrayBufferLike, offset: number, length: number) => TypedArray;

/** A new array of the type of `like`, on a buffer of its own. It is not zeroed: the caller writes every element. */
export function allocate<Data extends TypedArray>(like: Data, length: number): Data {
  const Type = (like instanceof Uint8Array ? Uint8Array : like.constructor) as Constructor;
  return new Type(allocateBytes(length * like.BYTES_PER_ELEMENT), 0, length) as Data;
}

export function sizeOf(shape: readonly number[]): number {
  return shape.reduce((size, extent) => size * extent, 1);
}
