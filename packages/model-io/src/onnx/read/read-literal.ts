import type { OnnxTensor } from '@x/executor-onnx/internal';
import { sizeOf } from '@x/graph';
import { halfToFloat } from '@x/platform';
import { checkedShape } from '../core/limits.ts';
import type { Literal } from '../core/network.ts';
import { dtypeOf, typeName } from '../core/types.ts';
import type { ReadExternal } from './files.ts';

let halves: Float32Array | undefined;
const word = new DataView(new ArrayBuffer(4));

/** The types whose bits are stored as an integer. */
const FROM_BITS: Record<string, ((bits: number) => number) | undefined> = {
  float16: (bits) => (halves ??= new Float32Array(65536).map((_, each) => halfToFloat(each)))[bits & 0xffff]!,
  bfloat16: (bits) => (word.setUint32(0, bits << 16), word.getFloat32(0)),
  bool: (bits) => Number(bits !== 0),
};

type Storage = [width: number, read: (view: DataView, at: number) => number, field: keyof OnnxTensor];

const STORAGE: Record<string, Storage> = {
  float: [4, (view, at) => view.getFloat32(at, true), 'floatData'],
  double: [8, (view, at) => view.getFloat64(at, true), 'doubleData'],
  float16: [2, (view, at) => view.getUint16(at, true), 'int32Data'],
  bfloat16: [2, (view, at) => view.getUint16(at, true), 'int32Data'],
  bool: [1, (view, at) => view.getUint8(at), 'int32Data'],
  int8: [1, (view, at) => view.getInt8(at), 'int32Data'],
  uint8: [1, (view, at) => view.getUint8(at), 'int32Data'],
  int16: [2, (view, at) => view.getInt16(at, true), 'int32Data'],
  uint16: [2, (view, at) => view.getUint16(at, true), 'int32Data'],
  int32: [4, (view, at) => view.getInt32(at, true), 'int32Data'],
  uint32: [4, (view, at) => view.getUint32(at, true), 'uint64Data'],
  int64: [8, (view, at) => Number(view.getBigInt64(at, true)), 'int64Data'],
  uint64: [8, (view, at) => Number(view.getBigUint64(at, true)), 'uint64Data'],
};

/** How many elements a tensor says it has. It throws if we cannot hold it. */
export function countOf({ dims = [], dataType = 0 }: OnnxTensor): number {
  if (!dtypeOf(dataType)) throw new Error(`its type, ${typeName(dataType)}, cannot be trained`);
  return sizeOf(checkedShape(dims));
}

function readExternal({ externalData = [] }: OnnxTensor, bytes: number, read: ReadExternal): Promise<Uint8Array> {
  const entry = (name: string): string | undefined => externalData.find(({ key }) => key === name)?.value;
  const [location, offset] = [entry('location'), Number(entry('offset') ?? 0)];
  if (!location || !Number.isSafeInteger(offset) || offset < 0) throw new Error('it does not say where its data is');
  if (Number(entry('length') ?? bytes) !== bytes)
    throw new Error(`it has ${entry('length')} bytes, and its shape needs ${bytes}`);
  return read(location, offset, bytes);
}

function joined(runs: Uint8Array[] = []): Uint8Array {
  if (runs.length === 1) return runs[0]!;
  const bytes = new Uint8Array(runs.reduce((sum, { length }) => sum + length, 0));
  runs.reduce((start, run) => (bytes.set(run, start), start + run.length), 0);
  return bytes;
}

/** The result shares no memory with the model's file. */
export async function readLiteral(tensor: OnnxTensor, read: ReadExternal): Promise<Literal> {
  const [count, fileType] = [countOf(tensor), tensor.dataType!];
  const [dtype, name] = [dtypeOf(fileType)!, typeName(fileType)];
  const [width, readRaw, field] = STORAGE[name]!;
  const raw =
    tensor.dataLocation === 1
      ? await readExternal(tensor, count * width, read)
      : (tensor.rawData ?? (name === 'float' ? joined(tensor.floatData) : undefined));
  const listed = (tensor[field] ?? []) as number[];
  const found = raw ? raw.length / width : listed.length;
  if (found !== count) throw new Error(`it has ${found} elements, and its shape needs ${count}`);

  const elements = new { float32: Float32Array, int32: Int32Array, bool: Uint8Array }[dtype](count);
  const literal = { dtype, shape: tensor.dims ?? [], elements, fileType, isClamped: false };
  if (raw && name === 'float') {
    new Uint8Array(elements.buffer).set(raw);
    return literal;
  }
  const [view, fromBits] = [raw && new DataView(raw.buffer, raw.byteOffset, raw.length), FROM_BITS[name]];
  for (let index = 0; index < count; index++) {
    const value = view ? readRaw(view, index * width) : listed[index]!;
    if (dtype === 'int32' && value !== (value | 0)) {
      literal.isClamped = true;
      elements[index] = value < 0 ? -(2 ** 31) : 2 ** 31 - 1;
    } else elements[index] = fromBits ? fromBits(value) : value;
  }
  return literal;
}
