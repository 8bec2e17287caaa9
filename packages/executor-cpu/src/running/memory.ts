import { allocate, type Elements, type Type } from '@x/graph';
import type { KernelLibrary } from '../library/library.ts';
import { megabytes } from '../memory/views.ts';

/** A block of the kernels' memory. */
export class Memory {
  readonly bytes: number;
  readonly #library: KernelLibrary;
  #address: number;

  constructor(library: KernelLibrary, bytes: number) {
    this.bytes = bytes;
    this.#library = library;
    this.#address = library.allocate(bytes);
    if (this.#address) return;
    const limit = library.instructionSet === 'wasm' ? ` WebAssembly has ${megabytes(library.memoryLimit)} here.` : '';
    throw new RangeError(`There is no memory for ${megabytes(bytes)} more.${limit}`);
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

/** The kernels check no bounds, so an array's length is checked before they get it. */
export function checkLength(elements: Elements, size: number): void {
  if (elements.length !== size) throw new RangeError(`There are ${elements.length} elements for ${size} places.`);
}

/** Booleans take four bytes in the kernels' memory. */
export function writeElements(library: KernelLibrary, address: number, elements: Elements): void {
  library.write(address, elements.BYTES_PER_ELEMENT === 1 ? new Int32Array(elements) : elements);
}

export const asElements = (words: Elements, { dtype }: Type): Elements =>
  dtype === 'bool' ? new Uint8Array(words) : words;

export function readElements(library: KernelLibrary, address: number, type: Type): Elements {
  const elements = allocate(type.dtype === 'bool' ? { dtype: 'int32', shape: type.shape } : type);
  library.read(elements, address);
  return asElements(elements, type);
}
