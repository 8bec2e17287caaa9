import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type * as Koffi from 'koffi';
import { checkLayout } from '../instructions/layout.ts';
import type { InstructionSet, KernelLibrary } from './library.ts';
import { libraryName, TARGETS } from './targets.ts';

const require = createRequire(import.meta.url);

/** The path of a file of compiled kernels. */
export const libraryFile = (name: string): string =>
  join(dirname(require.resolve('@x/executor-cpu/package.json')), 'lib', name);

/** `x_level` must return at least this level for the processor to run each instruction set. */
const LEVELS: Record<string, number> = { avx512: 2, avx2: 1, neon: 1 };

const levelOf = (library: Koffi.LibraryHandle): number => library.func('int x_level()')();

function bind(library: Koffi.LibraryHandle, instructionSet: InstructionSet): KernelLibrary {
  checkLayout(library.func('int x_layout()')());
  const write = library.func('void x_copy(uintptr_t, const void *, size_t)');
  const read = library.func('void x_copy(void *, uintptr_t, size_t)');
  const open = library.func('uintptr_t x_open(int)');
  const close = library.func('void x_close(uintptr_t)');
  const run = library.func('int x_run(uintptr_t, uintptr_t, uintptr_t, uintptr_t, int)');
  const fault = library.func('int x_fault(uintptr_t)');
  return {
    instructionSet,
    hasBFloat16: instructionSet === 'avx512' && levelOf(library) > LEVELS.avx512!,
    memoryLimit: Infinity,
    allocate: library.func('uintptr_t x_allocate(size_t)'),
    release: library.func('void x_release(uintptr_t)'),
    write: (address, from) => write(address, from, from.byteLength),
    read: (to, address) => read(to, address, to.byteLength),
    addressOf: library.func('uintptr_t x_address(const void *)'),
    openPool(threads) {
      const pool: number = open(threads);
      if (!pool) throw new RangeError('There is no memory for the threads of the kernels.');
      return {
        threads,
        run: (plan, bases, scratch, scratchSize) => run(pool, plan, bases, scratch, scratchSize),
        fault: () => fault(pool),
        close: () => close(pool),
      };
    },
  };
}

/** Loads the best native kernels for this machine, or those for `wanted`. Throws with the reason if none can run. */
export function loadNative(wanted?: InstructionSet): KernelLibrary {
  const system = `${process.platform}-${process.arch}`;
  const sets = (TARGETS[system]?.instructionSets ?? []).filter((name) => name === (wanted ?? name));
  if (sets.length === 0) throw new Error(`there are no ${wanted ?? 'native'} kernels for ${system}`);
  const built = sets.filter((name) => existsSync(libraryFile(libraryName(system, name))));
  if (built.length === 0) throw new Error('the native kernels were not built, which takes GCC 11, Clang 14 or later');
  if (process.platform === 'linux' && !hasGlibc()) throw new Error('the native kernels need glibc');
  const koffi = require('koffi') as typeof Koffi;
  for (const name of built) {
    const library = koffi.load(libraryFile(libraryName(system, name)));
    if (levelOf(library) >= LEVELS[name]!) return bind(library, name);
  }
  throw new Error(`this processor lacks ${built.at(-1)!.toUpperCase()}`);
}

function hasGlibc(): boolean {
  return (require('detect-libc') as typeof import('detect-libc')).familySync() === 'glibc';
}
