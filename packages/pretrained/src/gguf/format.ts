// The GGUF file format, version 3: typed values by key, the tensors' names and shapes, and then their data.

const ALIGNMENT = 32;
const TYPES = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8 };
const ARRAY = 9;
const FLOAT32_TENSOR = 0;

type Scalar = number | boolean | string;

export type Value = [type: keyof typeof TYPES, value: Scalar | Scalar[]];

/** An entry that is undefined is left out. */
export type Metadata = Record<string, Value | undefined>;

export interface GgufTensor {
  name: string;
  shape: readonly number[];
  data: Float32Array;
}

const bytesOf = (view: ArrayBufferView): Uint8Array => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
const paddingAfter = (size: number): Uint8Array => new Uint8Array((ALIGNMENT - (size % ALIGNMENT)) % ALIGNMENT);

class Header {
  readonly #parts: Uint8Array[] = [];
  readonly #encoder = new TextEncoder();

  uint32 = (value: number): void => this.#add(Uint32Array.of(value));
  int32 = (value: number): void => this.#add(Int32Array.of(value));
  uint64 = (value: number): void => this.#add(BigUint64Array.of(BigInt(value)));
  float32 = (value: number): void => this.#add(Float32Array.of(value));
  bool = (value: boolean): void => this.#add(Uint8Array.of(Number(value)));

  string = (value: string): void => {
    const bytes = this.#encoder.encode(value);
    this.uint64(bytes.length);
    this.#add(bytes);
  };

  finish(): Uint8Array {
    const whole = new Uint8Array(this.#parts.reduce((size, { length }) => size + length, 0));
    this.#parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
    return whole;
  }

  #add(view: ArrayBufferView): void {
    this.#parts.push(bytesOf(view));
  }
}

/** The file, in parts that share the tensors' memory. */
export function encodeGguf(metadata: Metadata, tensors: GgufTensor[]): Uint8Array[] {
  const entries = Object.entries(metadata).filter(([, value]) => value) as [string, Value][];
  const header = new Header();
  header.uint32(0x46554747); // "GGUF"
  header.uint32(3);
  header.uint64(tensors.length);
  header.uint64(entries.length);
  for (const [key, [type, value]] of entries) {
    header.string(key);
    if (Array.isArray(value)) header.uint32(ARRAY);
    header.uint32(TYPES[type]);
    if (Array.isArray(value)) header.uint64(value.length);
    for (const each of [value].flat()) header[type](each as never);
  }
  let offset = 0;
  for (const { name, shape, data } of tensors) {
    header.string(name);
    header.uint32(shape.length);
    for (const size of shape.toReversed()) header.uint64(size);
    header.uint32(FLOAT32_TENSOR);
    header.uint64(offset);
    offset += data.byteLength + paddingAfter(data.byteLength).length;
  }
  return [header.finish(), ...tensors.map(({ data }) => bytesOf(data))].flatMap((part) => [
    part,
    paddingAfter(part.length),
  ]);
}
