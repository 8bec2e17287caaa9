import type { TypedArray } from '@x/collections';
import { halfToFloat } from '@x/platform';

interface Dtype {
  /** Bytes per element in the file. */
  size: number;
  /** Interprets the stored bytes; copies only for types that JavaScript has no array of numbers for. */
  decode(bytes: ArrayBuffer, name: string): TypedArray;
}

// TypedArray.from() would first collect the source in a plain array, at several times its size.
function convert<From, To extends TypedArray>(from: ArrayLike<From>, to: To, map: (value: From) => number): To {
  for (let i = 0; i < from.length; i++) to[i] = map(from[i]!);
  return to;
}

function decodeInt64(values: BigInt64Array | BigUint64Array, name: string): Float64Array {
  return convert(values, new Float64Array(values.length), (value) => {
    if (Number.isSafeInteger(Number(value))) return Number(value);
    throw new RangeError(`tensor "${name}" holds ${value}, but JavaScript numbers are exact only up to 2^53 - 1`);
  });
}

let halves: Float32Array | undefined;

// Published models come in these two types, so each has a plain loop of its own, which is several times as fast.

function decodeHalf(bytes: ArrayBuffer): Float32Array {
  const table = (halves ??= Float32Array.from({ length: 2 ** 16 }, (_, bits) => halfToFloat(bits)));
  const [from, to] = [new Uint16Array(bytes), new Float32Array(bytes.byteLength / 2)];
  for (let i = 0; i < from.length; i++) to[i] = table[from[i]!]!;
  return to;
}

function decodeBrainFloat(bytes: ArrayBuffer): Float32Array {
  const [from, to] = [new Uint16Array(bytes), new Int32Array(bytes.byteLength / 2)];
  for (let i = 0; i < from.length; i++) to[i] = from[i]! << 16;
  return new Float32Array(to.buffer);
}

const view = (Type: { new (bytes: ArrayBuffer): TypedArray; BYTES_PER_ELEMENT: number }): Dtype => ({
  size: Type.BYTES_PER_ELEMENT,
  decode: (bytes) => new Type(bytes),
});

/** An 8-bit float has so few values that a table holds them all. */
function float8(toNumber: (bits: number) => number): Dtype {
  return {
    size: 1,
    decode(bytes) {
      const values = Float32Array.from({ length: 256 }, (_, bits) => toNumber(bits));
      return convert(new Uint8Array(bytes), new Float32Array(bytes.byteLength), (bits) => values[bits]!);
    },
  };
}

/** The value of a sign, an exponent and a fraction, in a format of one byte that has no infinities. */
function finiteByte(bits: number, fractionBits: number, bias: number): number {
  const exponent = (bits & 0x7f) >> fractionBits;
  const fraction = (bits % 2 ** fractionBits) / 2 ** fractionBits;
  return (bits & 0x80 ? -1 : 1) * (Math.sign(exponent) + fraction) * 2 ** (Math.max(exponent, 1) - bias);
}

/** The safetensors element types that can be read. */
export const dtypes: ReadonlyMap<string, Dtype> = new Map(
  Object.entries<Dtype>({
    F32: view(Float32Array),
    F64: view(Float64Array),
    I8: view(Int8Array),
    I16: view(Int16Array),
    I32: view(Int32Array),
    U8: view(Uint8Array),
    U16: view(Uint16Array),
    U32: view(Uint32Array),
    BOOL: view(Uint8Array),
    F16: { size: 2, decode: decodeHalf },
    BF16: { size: 2, decode: decodeBrainFloat },
    F8_E4M3: float8((bits) => ((bits & 0x7f) === 0x7f ? NaN : finiteByte(bits, 3, 7))),
    F8_E5M2: float8((bits) => halfToFloat(bits << 8)),
    F8_E4M3FNUZ: float8((bits) => (bits === 0x80 ? NaN : finiteByte(bits, 3, 8))),
    F8_E5M2FNUZ: float8((bits) => (bits === 0x80 ? NaN : finiteByte(bits, 2, 16))),
    F8_E8M0: float8((bits) => (bits === 0xff ? NaN : 2 ** (bits - 127))),
    I64: { size: 8, decode: (bytes, name) => decodeInt64(new BigInt64Array(bytes), name) },
    U64: { size: 8, decode: (bytes, name) => decodeInt64(new BigUint64Array(bytes), name) },
  }),
);

const dtypeByArrayName: Record<string, string> = {
  Float32Array: 'F32',
  Float64Array: 'F64',
  Int8Array: 'I8',
  Int16Array: 'I16',
  Int32Array: 'I32',
  Uint8Array: 'U8',
  Uint8ClampedArray: 'U8',
  Uint16Array: 'U16',
  Uint32Array: 'U32',
};

/** The element type that `data` is written as, or undefined if it is not a typed array of numbers. */
export function dtypeOf(data: unknown): string | undefined {
  return ArrayBuffer.isView(data) ? dtypeByArrayName[(data as TypedArray)[Symbol.toStringTag]] : undefined;
}

// Reads, hashes and MPI messages all count bytes in 32 bits.
const CHUNK_BYTES = 2 ** 30;

/** The bytes of `data` as views, with no copy. */
export function* byteChunks(data: ArrayBufferView): Generator<Uint8Array> {
  for (let start = 0; start < data.byteLength; start += CHUNK_BYTES) {
    yield new Uint8Array(data.buffer, data.byteOffset + start, Math.min(CHUNK_BYTES, data.byteLength - start));
  }
}
