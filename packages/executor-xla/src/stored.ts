import { allocate, sizeOf, type Elements, type Stored, type Type } from '@x/graph';
import { explainingMemory } from './out-of-memory.ts';
import type { Pointer } from './pjrt/api.ts';
import type { Device } from './pjrt/device.ts';

const ELEMENT_BYTES = { bool: 1, int32: 4, float32: 4, complex64: 8 };

export const bytesOf = ({ dtype, shape }: Type): number => ELEMENT_BYTES[dtype] * sizeOf(shape);

/** The plug-in sees only an address, and would read past the end of an array that is too short. */
export function upload(device: Device, type: Type, elements: Elements): Pointer {
  const kind = allocate({ dtype: type.dtype, shape: [0] }).constructor.name;
  if (elements[Symbol.toStringTag] !== kind || elements.byteLength !== bytesOf(type)) {
    const given = `${elements[Symbol.toStringTag]} of ${elements.length}`;
    throw new RangeError(`A value of ${type.dtype}[${type.shape}] cannot be made from a ${given}.`);
  }
  return device.upload(type, elements);
}

/** State on the device. Each update gives it a new buffer, in the memory of the last. */
export class StoredBuffer implements Stored {
  readonly device: Device;
  readonly type: Type;
  #buffer: Pointer | undefined;

  constructor(device: Device, { dtype, shape }: Type, elements: Elements) {
    this.device = device;
    this.type = { dtype, shape };
    this.#buffer = this.#upload(elements);
  }

  get buffer(): Pointer {
    if (this.#buffer === undefined) throw new Error('The state is disposed.');
    return this.#buffer;
  }

  set buffer(buffer: Pointer) {
    this.dispose();
    this.#buffer = buffer;
  }

  read(): Elements {
    const elements = allocate(this.type);
    this.device.download([this.buffer], [elements]);
    return elements;
  }

  write(elements: Elements): void {
    this.buffer = this.#upload(elements);
  }

  dispose(): void {
    if (this.#buffer !== undefined) this.device.free(this.#buffer);
    this.#buffer = undefined;
  }

  #upload(elements: Elements): Pointer {
    const needs = { 'one more weight': bytesOf(this.type) };
    return explainingMemory(this.device, needs, () => upload(this.device, this.type, elements));
  }
}
