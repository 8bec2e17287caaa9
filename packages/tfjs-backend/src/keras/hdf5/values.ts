import { halfToFloat } from '@x/platform';
import { Cursor, damaged, padded, unsupported } from './cursor.ts';

const Kind = { integer: 0, float: 1, string: 3, opaque: 5, variableLength: 9 };
const MAX_RANK = 32;

export interface Datatype {
  kind: number;
  flags: number;
  size: number;
}

export function readDatatype(message: Cursor): Datatype {
  return { kind: message.number(1) & 15, flags: message.number(1), size: message.skip(2).number(4) };
}

export function readShape(message: Cursor): number[] {
  const [version, rank] = [message.number(1), message.number(1)];
  if (rank > MAX_RANK) throw damaged(`an array has ${rank} axes`);
  message.skip(version === 1 ? 6 : 2);
  return Array.from({ length: rank }, () => message.number(8));
}

const numberReaders: Record<string, (view: DataView, at: number, isLittle: boolean) => number> = {
  float2: (view, at, isLittle) => halfToFloat(view.getUint16(at, isLittle)),
  float4: (view, at, isLittle) => view.getFloat32(at, isLittle),
  float8: (view, at, isLittle) => view.getFloat64(at, isLittle),
  int4: (view, at, isLittle) => view.getInt32(at, isLittle),
  int8: (view, at, isLittle) => Number(view.getBigInt64(at, isLittle)),
};

/** Decodes an array as float32. Opaque 2-byte values are bfloat16, for which HDF5 has no type. */
export function readNumbers(bytes: Uint8Array, { kind, flags, size }: Datatype): Float32Array {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const isLittle = (flags & 1) === 0;
  if (kind === Kind.float && size === 4 && isLittle) return new Float32Array(new Uint8Array(bytes).buffer);
  if (kind === Kind.opaque && size === 2) {
    return new Float32Array(new Uint32Array(bytes.length / 2).map((_, i) => view.getUint16(2 * i, true) << 16).buffer);
  }
  const read = numberReaders[`${kind === Kind.float ? 'float' : kind === Kind.integer ? 'int' : ''}${size}`];
  if (!read) throw new Error('It holds no floats. A quantized model cannot be trained.');
  return new Float32Array(bytes.length / size).map((_, index) => read(view, index * size, isLittle));
}

/** Reads string attributes. HDF5 stores variable-length strings in global heaps elsewhere in the file. */
export class TextReader {
  readonly #file: Cursor;
  readonly #heaps = new Map<number, Map<number, string>>();
  #heapBytes = 0;

  constructor(file: Cursor) {
    this.#file = file;
  }

  read(data: Cursor, { kind, size }: Datatype, count: number): string[] {
    if (count === 0) return [];
    if (size === 0 || count * size > data.left) throw damaged('an attribute is shorter than it claims');
    if (kind === Kind.string) return Array.from({ length: count }, () => data.text(size));
    if (kind !== Kind.variableLength) throw unsupported('numbers where text belongs');
    return Array.from({ length: count }, () => {
      const [length, address, index] = [data.number(4), data.number(8), data.number(4)];
      const text = length === 0 ? '' : this.#heap(address).get(index);
      if (text === undefined) throw damaged('a text is missing from its heap');
      return text;
    });
  }

  #heap(address: number): Map<number, string> {
    if (this.#heaps.has(address)) return this.#heaps.get(address)!;
    const size = this.#file.at(address).expect('GCOL').skip(4).number(8);
    if ((this.#heapBytes += size) > this.#file.at(0).left) throw damaged('its heaps overlap');
    const objects = this.#file.at(address, size).skip(16);
    const texts = new Map<number, string>();
    // Object 0 is the free space at the end.
    for (let index; objects.left >= 16 && (index = objects.number(2)) > 0;) {
      const length = objects.skip(6).number(8);
      texts.set(index, new Cursor(objects.take(padded(length))).text(length));
    }
    this.#heaps.set(address, texts);
    return texts;
  }
}
