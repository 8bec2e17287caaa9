import { allocate, type Elements, type Stored, type Type } from '@x/graph';
import { checkLength, sizeInMemory } from '../library/sizes.ts';
import type { KernelLibrary } from './library.ts';

export const BYTES = 4;

/** A block of the kernels' memory. Booleans take four bytes in it, like all else. */
export class Memory {
  readonly size: number;
  readonly #library: KernelLibrary;
  #address: number;

  constructor(library: KernelLibrary, size: number) {
    this.size = size;
    this.#library = library;
    this.#address = library.allocate(size * BYTES);
    if (!this.#address) throw new RangeError(`There is no memory for ${Math.ceil((size * BYTES) / 2 ** 20)} MiB more.`);
  }

  get address(): number {
    if (!this.#address) throw new Error('The state or the program is disposed.');
    return this.#address;
  }

  dispose(): void {
    this.#library.release(this.#address);
    this.#address = 0;
  }
}

export function writeElements(library: KernelLibrary, address: number, size: number, elements: Elements): void {
  checkLength(elements, size);
  library.write(address, elements instanceof Uint8Array ? new Int32Array(elements) : elements, size * BYTES);
}

export function readElements(library: KernelLibrary, address: number, { dtype, shape }: Type): Elements {
  const elements = allocate({ dtype: dtype === 'bool' ? 'int32' : dtype, shape });
  library.read(elements, address, elements.byteLength);
  return dtype === 'bool' ? new Uint8Array(elements) : elements;
}

export class StoredMemory extends Memory implements Stored {
  readonly #library: KernelLibrary;
  readonly #type: Type;

  constructor(library: KernelLibrary, { dtype, shape }: Type) {
    super(library, sizeInMemory({ dtype, shape }));
    this.#library = library;
    this.#type = { dtype, shape };
  }

  read(): Elements {
    return readElements(this.#library, this.address, this.#type);
  }

  write(elements: Elements): void {
    writeElements(this.#library, this.address, this.size, elements);
  }
}
