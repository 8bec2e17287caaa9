import type { Elements, Type } from '@x/graph';
import type { KernelLibrary } from '../library/library.ts';
import { elementTypeOf, sizeInMemory } from '../memory/views.ts';
import { alignedBytes } from '../planning/place-buffers.ts';
import { asElements, writeElements } from './memory.ts';
import type { SpareArrays } from './spare-arrays.ts';

/** A call into the kernels takes longer than copying this many elements. */
const MIN_LARGE_SIZE = 4096;

interface Port {
  type: Type;
  /** Its place in the workspace, in bytes. It has none if native kernels use its typed array directly. */
  offset: number | undefined;
  /** A small port's part of the staging buffer. */
  staged: Float32Array | Int32Array | undefined;
}

/** A plan's inputs, or its outputs. The small ones travel together in a staging buffer, which takes one call to copy. */
export class Ports {
  /** The offset in the workspace at which these ports end. */
  readonly end: number;
  readonly #library: KernelLibrary;
  readonly #start: number;
  readonly #staging: Uint8Array;
  readonly #ports: Port[];

  constructor(library: KernelLibrary, types: readonly Type[], start: number) {
    const smallBytes = types.map(sizeInMemory).map((size) => (size < MIN_LARGE_SIZE ? alignedBytes(size) : 0));
    const buffer = new ArrayBuffer(smallBytes.reduce((sum, bytes) => sum + bytes, 0));
    let [nextSmall, nextLarge] = [0, start + buffer.byteLength];
    this.#ports = types.map((type): Port => {
      const size = sizeInMemory(type);
      if (size < MIN_LARGE_SIZE) {
        const staged = new (elementTypeOf(type) === 'int32' ? Int32Array : Float32Array)(buffer, nextSmall, size);
        nextSmall += alignedBytes(size);
        return { type, offset: start + staged.byteOffset, staged };
      }
      if (library.addressOf && type.dtype !== 'bool') return { type, offset: undefined, staged: undefined };
      nextLarge += alignedBytes(size);
      return { type, offset: nextLarge - alignedBytes(size), staged: undefined };
    });
    [this.#library, this.#start, this.#staging, this.end] = [library, start, new Uint8Array(buffer), nextLarge];
  }

  addressOf(index: number, array: Elements, workspace: number): number {
    const { offset } = this.#ports[index]!;
    return offset === undefined ? this.#library.addressOf!(array) : workspace + offset;
  }

  write(inputs: readonly Elements[], workspace: number): void {
    this.#ports.forEach(({ offset, staged }, index) => {
      if (staged) staged.set(inputs[index]!);
      else if (offset !== undefined) writeElements(this.#library, workspace + offset, inputs[index]!);
    });
    this.#library.write(workspace + this.#start, this.#staging);
  }

  /** Gives the arrays that a run's outputs are to go into. */
  takeArrays(spares: SpareArrays): Elements[] {
    return this.#ports.map(({ type, staged }) => staged ?? spares.take(type));
  }

  /** Fetches a run's outputs into the arrays of `takeArrays`, and gives each as an array of its own. */
  read(arrays: readonly Elements[], workspace: number): Elements[] {
    this.#library.read(this.#staging, workspace + this.#start);
    return this.#ports.map(({ type, offset, staged }, index) => {
      if (!staged && offset !== undefined) this.#library.read(arrays[index]!, workspace + offset);
      return asElements(staged?.slice() ?? arrays[index]!, type);
    });
  }
}
