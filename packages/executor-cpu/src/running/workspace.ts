import type { KernelLibrary } from '../library/library.ts';
import { Memory } from './memory.ts';

/** The memory in which all programs of an executor compute. It holds nothing from one run to the next. */
export class Workspace {
  readonly #library: KernelLibrary;
  #memory: Memory | undefined;

  constructor(library: KernelLibrary) {
    this.#library = library;
  }

  /** Grows the workspace to at least `bytes`, and returns its address. */
  reserve(bytes: number): number {
    if (this.#memory && this.#memory.bytes < bytes) this.release();
    return (this.#memory ??= new Memory(this.#library, bytes)).address;
  }

  /**
   * Frees the workspace. With `bytes`, it must have exactly that size, so that disposing a smaller plan frees nothing.
   */
  release(bytes = this.#memory?.bytes): void {
    if (this.#memory?.bytes !== bytes) return;
    this.#memory?.dispose();
    this.#memory = undefined;
  }
}
