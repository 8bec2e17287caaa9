import type { KernelLibrary } from '../library/library.ts';
import { Memory } from './memory.ts';

/** The memory in which all programs of an executor compute. It holds nothing from one run to the next. */
export class Workspace {
  readonly #library: KernelLibrary;
  #memory: Memory | undefined;

  constructor(library: KernelLibrary) {
    this.#library = library;
  }

  /** The address of at least so many bytes. */
  reserve(bytes: number): number {
    if (this.#memory && this.#memory.bytes < bytes) this.release();
    return (this.#memory ??= new Memory(this.#library, bytes)).address;
  }

  /** Frees the memory. Given a size, it does so only if the program that needed that size is the one that it grew for. */
  release(bytes = this.#memory?.bytes): void {
    if (this.#memory?.bytes !== bytes) return;
    this.#memory?.dispose();
    this.#memory = undefined;
  }
}
