import { sizeOf, type Elements, type Stored, type Type } from '@x/graph';
import type { KernelLibrary } from '../library/library.ts';
import { bytesOf, elementTypeOf, sizeInMemory, type ElementType } from '../memory/views.ts';
import { checkLength, Memory, readElements, writeElements } from './memory.ts';
import { narrow, narrowTypeOf, widen, type NarrowType } from './narrow.ts';

/** Smaller state is not worth keeping in 16 bits. */
const MIN_SIZE_TO_NARROW = 2 ** 16;
/** Elements are converted in pieces of this size, which stay in the cache. */
const PIECE = 2 ** 15;

/** Holds one state tensor. A large matrix is stored in 16 bits if that is exact, until a program needs to write it. */
export class StoredMemory implements Stored {
  readonly size: number;
  readonly library: KernelLibrary;
  elementType: ElementType;
  #memory: Memory;
  #mayNarrow: boolean;
  readonly #type: Type;

  constructor(library: KernelLibrary, { dtype, shape }: Type, elements: Elements) {
    this.library = library;
    this.#type = { dtype, shape };
    this.size = sizeInMemory(this.#type);
    this.#mayNarrow = dtype === 'float32' && shape.length === 2 && this.size >= MIN_SIZE_TO_NARROW;
    this.elementType = this.#elementTypeFor(elements);
    this.#memory = new Memory(library, this.size * bytesOf(this.elementType));
    this.#fill(elements);
  }

  get address(): number {
    return this.#memory.address;
  }

  get bytes(): number {
    return this.#memory.bytes;
  }

  read(count = Infinity): Elements {
    const shape = [Math.min(count, sizeOf(this.#type.shape))];
    if (bytesOf(this.elementType) === 4) return readElements(this.library, this.address, { ...this.#type, shape });
    const values = new Float32Array(shape[0]!);
    this.#byPieces(values, (piece, halves, address) => {
      this.library.read(halves, address);
      widen(halves, this.elementType as NarrowType, piece);
    });
    return values;
  }

  write(elements: Elements): void {
    const elementType = this.#elementTypeFor(elements);
    if (this.address && bytesOf(elementType) !== bytesOf(this.elementType)) {
      const memory = new Memory(this.library, this.size * bytesOf(elementType));
      this.#memory.dispose();
      this.#memory = memory;
    }
    this.elementType = elementType;
    this.#fill(elements);
  }

  /** Switches the tensor to 32 bits permanently, since the kernels cannot write 16-bit elements. */
  makeWritable(): void {
    this.#mayNarrow = false;
    if (bytesOf(this.elementType) < 4) this.write(this.read());
  }

  dispose(): void {
    this.#memory.dispose();
  }

  #elementTypeFor(elements: Elements): ElementType {
    checkLength(elements, this.size);
    return (this.#mayNarrow && elements instanceof Float32Array && narrowTypeOf(elements)) || elementTypeOf(this.#type);
  }

  #fill(elements: Elements): void {
    if (bytesOf(this.elementType) === 4) return writeElements(this.library, this.address, elements);
    this.#byPieces(elements as Float32Array, (piece, halves, address) => {
      narrow(piece, this.elementType as NarrowType, halves);
      this.library.write(address, halves);
    });
  }

  #byPieces(values: Float32Array, visit: (piece: Float32Array, halves: Uint16Array, address: number) => void): void {
    const halves = new Uint16Array(PIECE);
    for (let start = 0; start < values.length; start += PIECE) {
      const piece = values.subarray(start, start + PIECE);
      visit(piece, halves.subarray(0, piece.length), this.address + 2 * start);
    }
  }
}
