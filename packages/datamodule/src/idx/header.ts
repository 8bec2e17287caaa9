import { sizeOf } from '../datasets/allocate.ts';

const arrayTypes = {
  0x08: Uint8Array,
  0x09: Int8Array,
  0x0b: Int16Array,
  0x0c: Int32Array,
  0x0d: Float32Array,
  0x0e: Float64Array,
};

const MAX_BYTES = 2 ** 32 - 1;

export interface IdxHeader {
  ArrayType: (typeof arrayTypes)[keyof typeof arrayTypes];
  shape: number[];
  headerBytes: number;
  dataBytes: number;
}

/** Two zero bytes, the type, the number of axes, then each axis's length. Undefined if `bytes` ends before that. */
export function parseHeader(bytes: Buffer): IdxHeader | undefined {
  if (bytes.length < 4) return undefined;
  const ArrayType = arrayTypes[bytes[2] as keyof typeof arrayTypes];
  if (bytes.readUInt16BE(0) !== 0 || !ArrayType) {
    throw new Error(`it is not an IDX file, since it starts with the bytes 0x${bytes.toString('hex', 0, 4)}`);
  }
  const rank = bytes[3]!;
  const headerBytes = 4 + 4 * rank;
  if (bytes.length < headerBytes) return undefined;
  const shape = Array.from({ length: rank }, (_, axis) => bytes.readUInt32BE(4 + 4 * axis));
  const dataBytes = sizeOf(shape) * ArrayType.BYTES_PER_ELEMENT;
  if (!(dataBytes <= MAX_BYTES)) throw new Error(`its shape [${shape.join(', ')}] is past the limit of 4 GiB`);
  return { ArrayType, shape, headerBytes, dataBytes };
}
