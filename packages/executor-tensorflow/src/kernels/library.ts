import { createRequire } from 'node:module';
import type * as Koffi from 'koffi';

/** The functions of kernels/kernels.cc. Addresses travel as numbers. */
export interface KernelLibrary {
  /** The ops that a loop can apply. */
  elementwise: ReadonlySet<string>;
  allocate(bytes: number): number;
  release(address: number): void;
  write(address: number, from: ArrayBufferView, bytes: number): void;
  read(to: ArrayBufferView, address: number, bytes: number): void;
  load(text: string): number;
  unload(program: number): void;
  run(program: number, first: number, end: number, bases: BigUint64Array, fault: Int32Array): number;
}

export function loadKernelLibrary(file: string): KernelLibrary {
  const library = (createRequire(import.meta.url)('koffi') as typeof Koffi).load(file);
  const start: () => string = library.func('str x_start()');
  return {
    elementwise: new Set(start().split(' ')),
    allocate: library.func('uintptr_t x_allocate(size_t)'),
    release: library.func('void x_release(uintptr_t)'),
    write: library.func('void x_copy(uintptr_t, const void *, size_t)'),
    read: library.func('void x_copy(void *, uintptr_t, size_t)'),
    load: library.func('uintptr_t x_load(str)'),
    unload: library.func('void x_unload(uintptr_t)'),
    run: library.func('int x_run(uintptr_t, int, int, const void *, void *)'),
  };
}
