import { sizeOf, type Elements, type Type } from '@x/graph';
import { elementTypeOf, shapeInMemory } from '../memory/views.ts';

const MAX_BYTES = 2 ** 27;

/** Keeps recycled output arrays, since the page faults of a new array would take longer than most ops. */
export class SpareArrays {
  readonly #bySize = new Map<number, ArrayBuffer[]>();
  #bytes = 0;

  /** Returns an array of 32-bit elements for a value of this type. A recycled array is not cleared. */
  take(type: Type): Float32Array | Int32Array {
    const size = sizeOf(shapeInMemory(type));
    const spare = this.#bySize.get(4 * size)?.pop();
    if (spare) this.#bytes -= 4 * size;
    const Words = elementTypeOf(type) === 'int32' ? Int32Array : Float32Array;
    return spare ? new Words(spare) : new Words(size);
  }

  add({ buffer }: Elements): void {
    const bytes = buffer.byteLength;
    if (bytes > MAX_BYTES) return;
    // A full pool is emptied, which drops the sizes that are no longer in use.
    if (this.#bytes + bytes > MAX_BYTES) {
      this.#bySize.clear();
      this.#bytes = 0;
    }
    (this.#bySize.get(bytes) ?? this.#bySize.set(bytes, []).get(bytes)!).push(buffer as ArrayBuffer);
    this.#bytes += bytes;
  }
}
