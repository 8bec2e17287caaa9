import type { BigIntArray, NdArray, TypedArray } from '@x/collections';
import { halfToFloat } from '@x/platform';
import { sizeOf } from '../datasets/allocate.ts';

/** An array from NumPy, in row-major order. Booleans are bytes, and float16 is float32. */
export type NumpyArray = NdArray<TypedArray | BigIntArray>;

/** Bytes that can be read by position: a file, or an entry of an archive. */
export interface NpySource {
  size: number;
  read(start: number, length: number): Promise<Uint8Array<ArrayBuffer>>;
}

export const MAX_ARRAY_BYTES = 2 ** 32 - 1;
const MAX_HEADER_BYTES = 100_000;
const MAGIC = '\x93NUMPY';

const ARRAYS = new Map(
  Object.entries({
    b1: Uint8Array,
    u1: Uint8Array,
    u2: Uint16Array,
    u4: Uint32Array,
    u8: BigUint64Array,
    i1: Int8Array,
    i2: Int16Array,
    i4: Int32Array,
    i8: BigInt64Array,
    f2: Uint16Array,
    f4: Float32Array,
    f8: Float64Array,
  }),
);

async function readHeader({ size, read }: NpySource): Promise<{ text: string; end: number }> {
  const start = await read(0, Math.min(size, 12));
  if (size < 12 || !String.fromCharCode(...start).startsWith(MAGIC)) {
    throw new Error(start[0] === 0x50 ? 'it is a ZIP archive. Open it with readNpz' : 'it is no .npy file');
  }
  const view = new DataView(start.buffer);
  const [from, length] = start[6] === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)];
  if (length > MAX_HEADER_BYTES || from + length > size) throw new Error('its header is cut short or damaged');
  return { text: new TextDecoder().decode(await read(from, length)), end: from + length };
}

/** The same values with the last axis changing fastest, where in `data` the first does. */
function toRowMajor(data: TypedArray, shape: readonly number[]): TypedArray {
  const result = data.slice();
  const strides = shape.map((_, axis) => sizeOf(shape.slice(0, axis)));
  const index = shape.map(() => 0);
  for (let to = 0, from = 0; to < result.length; to++) {
    result[to] = data[from]!;
    for (let axis = shape.length - 1; axis >= 0; axis--) {
      from += strides[axis]!;
      if (++index[axis]! < shape[axis]!) break;
      from -= strides[axis]! * shape[axis]!;
      index[axis] = 0;
    }
  }
  return result;
}

/** Throws a clause that says what is wrong, for the caller to put the file's name before. */
export async function parseNpy(source: NpySource): Promise<NumpyArray> {
  const { text, end } = await readHeader(source);
  const [, byteOrder, type = 'record'] = /'descr':\s*'([<>|=]?)([^']*)'/.exec(text) ?? [];
  const shape = /'shape':\s*\(([\d\s,L]*)\)/
    .exec(text)?.[1]
    ?.match(/\d+|^$/g)
    ?.filter(Boolean)
    .map(Number);
  if (!shape) throw new Error('its header is damaged');
  if (type.startsWith('O')) throw new Error('it holds pickled Python objects, which are never read. Save numbers');
  const Type = ARRAYS.get(type);
  if (!Type) throw new Error(`its type is ${type}, but only booleans, integers and floats of up to 64 bits are read`);
  const width = Type.BYTES_PER_ELEMENT;
  const length = sizeOf(shape) * width;
  if (length > MAX_ARRAY_BYTES) throw new Error(`its shape (${shape.join(', ')}) is past the limit of 4 GiB. Split it`);
  if (end + length !== source.size) {
    const problem = end + length > source.size ? 'it is cut short' : 'more follows its array';
    throw new Error(
      `${problem}: the shape (${shape.join(', ')}) ends at byte ${end + length}, and the data at ${source.size}`,
    );
  }
  const bytes = await source.read(end, length);
  if (byteOrder === '>') for (let at = 0; at < length; at += width) bytes.subarray(at, at + width).reverse();
  const stored = new Type(bytes.buffer) as TypedArray;
  const data = type === 'f2' ? new Float32Array(stored).map(halfToFloat) : stored;
  return { data: /'fortran_order':\s*True/.test(text) ? toRowMajor(data, shape) : data, shape };
}
