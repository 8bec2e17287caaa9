import type { Type } from '@x/graph';
import { Buffer, denseView, elementTypeOf } from '../memory/views.ts';
import { CONSTANTS } from './place-buffers.ts';
import { inMemory, type Planned } from './schedule.ts';

/** The constants of a graph and of the bodies of its scans, in one block. */
export class Constants {
  readonly #parts: (Float32Array | Int32Array)[] = [];
  #size = 0;

  add(type: Type, values: ArrayLike<number>): Planned {
    const buffer = new Buffer(elementTypeOf(type), values.length, CONSTANTS);
    buffer.offset = 4 * this.#size;
    this.#parts.push(type.dtype === 'float32' ? new Float32Array(values) : new Int32Array(values));
    this.#size += values.length;
    return inMemory(type.dtype, denseView(type.shape, buffer));
  }

  get block(): Int32Array {
    const block = new Int32Array(this.#size);
    let at = 0;
    for (const part of this.#parts) {
      block.set(new Int32Array(part.buffer), at);
      at += part.length;
    }
    return block;
  }
}
