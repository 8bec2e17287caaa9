// This script builds the kernels into lib/. With no argument, it builds for this system, with the first compiler that
// works. `wasm` builds the WebAssembly module, which is in git, and `all` every native library. Both need zig.
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { libraryName, TARGETS } from '../src/library/targets.ts';
import { compileHere, compileWasm, crossCompile, libraryFolder, run } from './compile.ts';

/** CI checks that lib/kernels.wasm is what this release of zig builds. */
const ZIG_VERSION = '0.15.2';
const GET_ZIG = `micromamba create -p .cache/zig -c conda-forge zig=${ZIG_VERSION}`;

const thisSystem = `${process.platform}-${process.arch}`;
const libraries = Object.entries(TARGETS).flatMap(([system, target]) =>
  target!.instructionSets.map((instructionSet) => ({ system, instructionSet })),
);

const answers = (command: string, ...args: string[]): Promise<boolean> => run(command, args).then(Boolean, () => false);

async function findZig(): Promise<string | undefined> {
  for (const zig of [fileURLToPath(new URL('../../../.cache/zig/bin/zig', import.meta.url)), 'zig'])
    if (await answers(zig, 'version')) return zig;
  return undefined;
}

async function buildEach(
  wanted: typeof libraries,
  build: (library: (typeof libraries)[number]) => Promise<void>,
): Promise<void> {
  const queue = wanted.values();
  const work = async (): Promise<void> => {
    for (const library of queue) await build(library);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
}

/** Builds the native kernels. Having no compiler is not fatal, since the kernels can still run in WebAssembly. */
async function buildForThisMachine(): Promise<void> {
  const own = libraries.filter(({ system }) => system === thisSystem);
  // GCC does not align the stack for wide vectors on Windows, and Microsoft's compiler has no vector extensions.
  const usual = process.platform === 'win32' ? ['clang++'] : ['c++', 'clang++', 'g++'];
  for (const compiler of process.env.CXX ? [process.env.CXX, ...usual] : usual) {
    if (!(await answers(compiler, '--version'))) continue;
    try {
      return await buildEach(own, ({ instructionSet }) => compileHere([compiler], thisSystem, instructionSet));
    } catch (error) {
      console.error(`${compiler} could not build the kernels. ${(error as Error).message.slice(0, 4000)}`);
    }
  }
  const zig = await findZig();
  if (zig) return buildEach(own, ({ instructionSet }) => crossCompile(zig, thisSystem, instructionSet));
  console.error('No C++20 compiler built the native kernels, so they will run in WebAssembly. Install GCC or Clang.');
}

const [goal] = process.argv.slice(2);
const zig = goal && (await findZig());
if (!goal) await buildForThisMachine();
else if (goal === 'wasm') {
  if (!zig) throw new Error(`Building the WebAssembly module takes zig: ${GET_ZIG}`);
  await compileWasm(zig);
} else if (zig) await buildEach(libraries, ({ system, instructionSet }) => crossCompile(zig, system, instructionSet));
else {
  const names = libraries.map(({ system, instructionSet }) => libraryName(system, instructionSet));
  const missing = names.filter((name) => !existsSync(join(libraryFolder, name)));
  if (missing.length > 0)
    console.error(`Without zig these kernels are missing: ${missing.join(', ')}. To get it: ${GET_ZIG}`);
}
