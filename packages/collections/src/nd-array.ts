/** A typed array whose elements are JavaScript numbers. */
export type TypedArray =
  | Float32Array
  | Float64Array
  | Int8Array
  | Int16Array
  | Int32Array
  | Uint8Array
  | Uint8ClampedArray
  | Uint16Array
  | Uint32Array;

/** 64-bit integers, in which other programs often store labels. */
export type BigIntArray = BigInt64Array | BigUint64Array;

/** A dense, row-major array as a plain object. */
export interface NdArray<Data extends TypedArray | BigIntArray = TypedArray> {
  data: Data;
  shape: readonly number[];
}

/** Whether `value` has a typed array as `data` and an array as `shape`. As a matcher: `{ is: isNdArray }`. */
export function isNdArray(value: unknown): value is NdArray {
  if (typeof value !== 'object' || value === null) return false;
  const { data, shape } = value as Partial<NdArray>;
  return ArrayBuffer.isView(data) && 'length' in data && Array.isArray(shape);
}
