import { PbfReader, PbfWriter } from 'pbf';
import type { OnnxModel, OnnxTensor } from './messages.ts';
import { schema } from './schema.ts';

/** A graph inside a node is three messages deep. */
const MAX_DEPTH = 100;

/** In memory, a message or an entry of a list takes many times the bytes that it has in a file. */
const MAX_MESSAGES = 2 ** 22;
const MAX_ENTRIES = 2 ** 26;

const Wire = { varint: 0, fixed64: 1, delimited: 2, fixed32: 5 };

interface Scalar {
  wire: number;
  read(pbf: PbfReader): unknown;
  write(pbf: PbfWriter, value: never): void;
}

const scalars: Record<string, Scalar | undefined> = {
  int: { wire: Wire.varint, read: (pbf) => pbf.readVarint(true), write: (pbf, value) => pbf.writeVarint(value) },
  unsigned: { wire: Wire.varint, read: (pbf) => pbf.readVarint(), write: (pbf, value) => pbf.writeVarint(value) },
  float: { wire: Wire.fixed32, read: (pbf) => pbf.readFloat(), write: (pbf, value) => pbf.writeFloat(value) },
  double: { wire: Wire.fixed64, read: (pbf) => pbf.readDouble(), write: (pbf, value) => pbf.writeDouble(value) },
  string: { wire: Wire.delimited, read: (pbf) => pbf.readString(), write: (pbf, value) => pbf.writeString(value) },
  bytes: { wire: Wire.delimited, read: (pbf) => pbf.readBytes(), write: (pbf, value) => pbf.writeBytes(value) },
};

type Message = Record<string, unknown>;

/** Where the field that starts here ends. The reader stays where it is. */
function endOfField(pbf: PbfReader, limit: number): number {
  const start = pbf.pos;
  const end = pbf.readVarint() + pbf.pos;
  if (end > limit) throw new Error('it is cut short');
  pbf.pos = start;
  return end;
}

class Reader extends PbfReader {
  messages = 0;
  entries = 0;

  append(list: unknown[], entry: unknown): void {
    if (++this.entries > MAX_ENTRIES) throw new Error(`its lists have more than ${MAX_ENTRIES} entries`);
    list.push(entry);
  }
}

function read(pbf: Reader, type: string, end: number, depth: number): Message {
  if (++pbf.messages > MAX_MESSAGES) throw new Error(`it has more than ${MAX_MESSAGES} messages`);
  if (depth > MAX_DEPTH) throw new Error(`its messages are nested more than ${MAX_DEPTH} deep`);
  const message: Message = {};
  while (pbf.pos < end) {
    const key = pbf.readVarint();
    const [field, wire] = [schema[type]!.get(key >>> 3), key & 7];
    if (key >>> 3 === 0) throw new Error('a field has no number');
    const fieldEnd = wire === Wire.delimited ? endOfField(pbf, end) : end;
    if (!field) {
      pbf.skip(key);
      continue;
    }
    // Packed floats are the bytes of raw data.
    if (field.name === 'floatData' && wire === Wire.delimited && !message.rawData) {
      message.rawData = pbf.readBytes();
      continue;
    }
    const scalar = scalars[field.kind];
    const list = field.isRepeated ? ((message[field.name] ??= []) as unknown[]) : undefined;
    if (wire === (scalar?.wire ?? Wire.delimited)) {
      if (!scalar) pbf.readVarint();
      const value = scalar ? scalar.read(pbf) : read(pbf, field.kind, fieldEnd, depth + 1);
      if (list) pbf.append(list, value);
      else message[field.name] = value;
    } else if (list && scalar && wire === Wire.delimited) {
      for (pbf.readVarint(); pbf.pos < fieldEnd;) pbf.append(list, scalar.read(pbf));
    } else throw new Error(`the field ${field.name} holds something else`);
  }
  if (pbf.pos > end) throw new Error('it is cut short');
  return message;
}

function write(pbf: PbfWriter, type: string, message: Message): void {
  for (const [tag, { name, kind, isRepeated }] of schema[type]!) {
    if (message[name] === undefined) continue;
    const scalar = scalars[kind];
    for (const value of isRepeated ? (message[name] as unknown[]) : [message[name]]) {
      if (scalar) {
        pbf.writeTag(tag, scalar.wire);
        scalar.write(pbf, value as never);
      } else pbf.writeMessage(tag, () => write(pbf, kind, value as Message), null);
    }
  }
}

function decode(bytes: Uint8Array, type: string): Message {
  try {
    return read(new Reader(bytes), type, bytes.length, 0);
  } catch (error) {
    throw new Error(`This is not an ONNX ${type.toLowerCase()}: ${(error as Error).message}.`, { cause: error });
  }
}

/** Reads the bytes of an `.onnx` file. It checks the encoding, and not what the fields mean. */
export const decodeModel = (bytes: Uint8Array): OnnxModel => decode(bytes, 'Model');

/** Reads a file that holds one tensor. */
export const decodeTensor = (bytes: Uint8Array): OnnxTensor => decode(bytes, 'Tensor');

/** The bytes of an `.onnx` file. */
export function encodeModel(model: OnnxModel): Uint8Array {
  const pbf = new PbfWriter();
  write(pbf, 'Model', model as Message);
  return pbf.finish();
}
