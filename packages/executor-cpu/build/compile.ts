import { execFile } from 'node:child_process';
import { mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { InstructionSet } from '../src/library/library.ts';
import { libraryName, TARGETS } from '../src/library/targets.ts';
import { header } from './header.ts';

const root = fileURLToPath(new URL('..', import.meta.url));
export const libraryFolder = join(root, 'lib');

/** A command and its first arguments. */
export type Compiler = [string, ...string[]];

// Both compilers fuse multiply-adds by default. With -ffp-contract=fast, Clang would round twin kernels differently.
const SHARED_FLAGS = [
  ...['-std=gnu++20', '-O2', '-Wall', '-Wextra', '-fvisibility=hidden', '-fno-strict-aliasing'],
  ...['-fno-exceptions', '-fno-rtti', '-fno-math-errno'],
];

const FEATURES: Record<InstructionSet, string[]> = {
  avx512: ['avx2', 'fma', 'avx512f', 'avx512vl', 'avx512dq', 'avx512bw'],
  avx2: ['avx2', 'fma'],
  neon: [],
  wasm: ['simd128', 'atomics', 'bulk_memory', 'mutable_globals', 'nontrapping_fptoint', 'sign_ext'],
};

/** The memory sizes here must match those in src/library/wasm.ts. */
const WASM_FLAGS = [
  ...[
    '-mexec-model=reactor',
    '-rdynamic',
    '-Wl,--export=__stack_pointer',
    '-Wl,--import-memory',
    '-Wl,--shared-memory',
  ],
  ...[`-Wl,--initial-memory=${2 ** 21}`, `-Wl,--max-memory=${2 ** 32 - 2 ** 16}`, `-Wl,-z,stack-size=${2 ** 20}`],
];

export const run = promisify(execFile);

/**
 * Builds in a temporary folder and then renames, so that a process which has the old library loaded is not disturbed.
 */
async function compile([command, ...first]: Compiler, flags: string[], name: string): Promise<void> {
  const scratch = await mkdtemp(join(libraryFolder, '.building-'));
  try {
    await writeFile(join(scratch, 'instructions.h'), header());
    const extra = process.env.CXXFLAGS?.split(' ').filter(Boolean) ?? [];
    const files = ['-I', scratch, '-I', 'kernels', join('kernels', 'kernels.cc'), '-o', join(scratch, name)];
    const { stderr } = await run(command, [...first, ...SHARED_FLAGS, ...files, ...flags, ...extra], {
      cwd: root,
      maxBuffer: 2 ** 26,
    });
    process.stderr.write(stderr);
    await rename(join(scratch, name), join(libraryFolder, name));
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Builds one library for this machine's system, with GCC or Clang. */
export function compileHere(compiler: Compiler, system: string, instructionSet: InstructionSet): Promise<void> {
  const linking = { linux: ['-fPIC', '-pthread', '-ldl'], darwin: ['-fPIC'] }[process.platform as string] ?? [];
  const features = FEATURES[instructionSet].map((feature) => `-m${feature}`);
  return compile(compiler, ['-shared', ...features, ...linking], libraryName(system, instructionSet));
}

/** Uses `zig cc`, because `zig c++` would spend minutes on a C++ library for each target, and the kernels need none. */
function withZig(zig: string, triple: string, features: string[], flags: string[], name: string): Promise<void> {
  const cpu = `-mcpu=${['baseline', ...features].join('+')}`;
  return compile([zig, 'cc'], ['-target', triple, cpu, '-s', '-Werror', ...flags], name);
}

export function crossCompile(zig: string, system: string, instructionSet: InstructionSet): Promise<void> {
  const features = [...FEATURES[instructionSet], ...(instructionSet === 'avx512' ? ['evex512'] : [])];
  return withZig(zig, TARGETS[system]!.triple, features, ['-shared', '-fPIC'], libraryName(system, instructionSet));
}

export function compileWasm(zig: string): Promise<void> {
  return withZig(zig, 'wasm32-wasi', FEATURES.wasm, WASM_FLAGS, 'kernels.wasm');
}
