import { PbfReader, PbfWriter } from 'pbf';
import type { OnnxModel, OnnxTensor } from './messages.ts';
import { readModel, readTensor, writeModel } from './onnx.generated.js';

/** In memory, a message or an entry of a list takes many times the bytes that it has in a file. */
const MAX_MESSAGES = 2 ** 22;
const MAX_ENTRIES = 2 ** 26;

const [DELIMITED, FIXED32] = [2, 5];

/** The library trusts its input. This refuses a file that is cut short, or that would fill the memory. */
class CheckingReader extends PbfReader {
  #messages = 0;
  #entries = 0;

  override nextField(end = this.length): number {
    const field = super.nextField(end);
    const start = this.pos;
    const fieldEnd = field > 0 && this.type === DELIMITED ? this.readVarint() + this.pos : start;
    this.pos = start;
    if (fieldEnd > end) throw new Error('it is cut short');
    if (field > 0) this.#count(1);
    else if (start < end) throw new Error('a field has no number');
    else this.#countMessage();
    return field;
  }

  /** A float that is not packed arrives here too. */
  override readBytes(): Uint8Array {
    this.#countMessage();
    return this.type === FIXED32 ? this.buf.subarray(this.pos, (this.pos += 4)) : super.readBytes();
  }

  override readPackedEnd(): number {
    const end = super.readPackedEnd();
    // Every entry of whole numbers ends in a byte under 128, and any other has at least four bytes.
    let last = 0;
    for (let place = this.pos; place < end; place++) last += Number(this.buf[place]! < 128);
    this.#count(Math.max(last, (end - this.pos) / 4));
    return end;
  }

  #count(entries: number): void {
    if ((this.#entries += entries) > MAX_ENTRIES) throw new Error(`its lists have more than ${MAX_ENTRIES} entries`);
  }

  #countMessage(): void {
    if (++this.#messages > MAX_MESSAGES) throw new Error(`it has more than ${MAX_MESSAGES} messages`);
  }
}

function decode<Message>(bytes: Uint8Array, kind: string, read: (pbf: PbfReader) => Message): Message {
  try {
    return read(new CheckingReader(bytes));
  } catch (cause) {
    const { message } = cause as Error;
    const reason = /call stack|recursion/.test(message) ? 'its messages are nested too deeply' : message;
    throw new Error(`This is not an ONNX ${kind}: ${reason}.`, { cause });
  }
}

/** Reads the bytes of an `.onnx` file. It checks the encoding, and not what the fields mean. */
export const decodeModel = (bytes: Uint8Array): OnnxModel => decode(bytes, 'model', readModel);

/** Reads a file that holds one tensor. */
export const decodeTensor = (bytes: Uint8Array): OnnxTensor => decode(bytes, 'tensor', readTensor);

/** The bytes of an `.onnx` file. */
export function encodeModel(model: OnnxModel): Uint8Array {
  const pbf = new PbfWriter();
  writeModel(model, pbf);
  return pbf.finish();
}
