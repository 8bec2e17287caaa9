import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { renameFile } from '@x/platform';
import { ensureAddon } from './fetch-addon.ts';
import { setupHome } from './installation.ts';
import { findCompiler } from './machine.ts';
import { probeBinding } from './probe-binding.ts';
import { runProgram } from './run-program.ts';
import { say } from './say.ts';

const isMac = process.platform === 'darwin';
const LIBRARIES = ['tensorflow', 'tensorflow_framework'];
const NEEDED_FILES = [
  'include/tensorflow/c/c_api.h',
  'include/tensorflow/c/eager/c_api.h',
  ...LIBRARIES.map((name) => `lib/lib${name}.${isMac ? 'dylib' : 'so'}`),
];

export function requireCompiler(): string {
  const compiler = findCompiler();
  if (compiler) return compiler;
  if (process.platform === 'win32') throw new Error('The addon cannot be compiled this way on Windows. Use WSL.');
  throw new Error(`No C++ compiler is on PATH. Install ${isMac ? "Xcode's command line tools" : 'g++'}.`);
}

/** Compiles the addon's two source files against a libtensorflow, and gives the path of a result that works. */
export async function compileBinding(libtensorflow: string): Promise<string> {
  const missing = NEEDED_FILES.find((file) => !existsSync(join(libtensorflow, file)));
  if (missing) {
    throw new Error(`${libtensorflow} has no ${missing}. Name the folder that holds libtensorflow's lib and include.`);
  }
  const compiler = requireCompiler();
  const addon = await ensureAddon();
  const nodeHeaders = (createRequire(import.meta.url)('node-api-headers') as { include_dir: string }).include_dir;
  const folder = join(setupHome(), `binding-${createHash('sha256').update(libtensorflow).digest('hex').slice(0, 12)}`);
  const draft = join(folder, 'draft.node');
  const lib = join(libtensorflow, 'lib');

  say(`Compiling the addon against ${libtensorflow}`);
  await mkdir(folder, { recursive: true });
  await runProgram(compiler, [
    ...['-O2', '-std=c++17', '-shared', '-fPIC', '-w', '-DNAPI_VERSION=8', '-DNODE_GYP_MODULE_NAME=tfjs_binding'],
    ...[`-I${nodeHeaders}`, `-I${join(libtensorflow, 'include')}`],
    ...['tfjs_backend.cc', 'tfjs_binding.cc'].map((file) => join(addon, 'binding', file)),
    ...[`-L${lib}`, ...LIBRARIES.map((name) => `-l${name}`), '-Xlinker', '-rpath', '-Xlinker', lib],
    ...(isMac ? ['-undefined', 'dynamic_lookup'] : []),
    ...['-o', draft],
  ]);
  await probeBinding(draft);

  // Running jobs may have the old file mapped, so it is replaced and never overwritten.
  const binding = join(folder, 'tfjs_binding.node');
  await renameFile(draft, binding);
  return binding;
}
