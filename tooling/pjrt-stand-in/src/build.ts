// Builds the stand-in plug-in in .cache, from conda-forge's JAX and PJRT header. It takes Linux, g++ and micromamba.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const PYTHON = '3.12';
const JAX = [`python=${PYTHON}`, 'jax=0.10.2', 'jaxlib=0.10.2=cpu*'];
/** No smaller package has the header. */
const HEADER = {
  from: 'libtensorflow_cc=2.19.1=cpu*',
  path: 'include/tensorflow/third_party/xla/xla/pjrt/c/pjrt_c_api.h',
};

const cache = fileURLToPath(new URL('../../../.cache', import.meta.url));
const sources = fileURLToPath(new URL('../plugin', import.meta.url));
const jax = join(cache, 'jax');
const folder = join(cache, 'pjrt-stand-in');
const header = join(folder, 'pjrt_c_api.h');
const plugin = join(folder, 'plugin.so');

function run(program: string, ...args: string[]): void {
  try {
    execFileSync(program, args, { stdio: ['ignore', 2, 2] });
  } catch (cause) {
    const isMissing = (cause as NodeJS.ErrnoException).code === 'ENOENT';
    throw new Error(`The stand-in cannot be built: ${program} ${isMissing ? 'is not on the PATH' : 'failed'}.`, {
      cause,
    });
  }
}

const createEnvironment = (prefix: string, ...specs: string[]): void =>
  run(
    'micromamba',
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    prefix,
    '--override-channels',
    '--channel',
    'conda-forge',
    ...specs,
  );

/** Builds what is missing or outdated, and gives the variables that make a program use the stand-in. */
export function buildStandIn(): Record<string, string> {
  if (process.platform !== 'linux') throw new Error('The stand-in is for Linux, as is the plug-in that it stands for.');
  if (!existsSync(join(jax, '.complete'))) {
    rmSync(jax, { recursive: true, force: true });
    createEnvironment(jax, ...JAX);
    writeFileSync(join(jax, '.complete'), `${JAX.join(' ')}\n`);
  }
  mkdirSync(folder, { recursive: true });
  const scratch = mkdtempSync(join(folder, 'draft-'));
  try {
    if (!existsSync(header)) {
      createEnvironment(join(scratch, 'env'), '--no-deps', HEADER.from);
      copyFileSync(join(scratch, 'env', HEADER.path), join(scratch, 'header'));
      renameSync(join(scratch, 'header'), header);
    }
    const source = join(sources, 'plugin.cc');
    if (!existsSync(plugin) || statSync(plugin).mtimeMs < statSync(source).mtimeMs) {
      run(
        ...(['g++', '-std=c++17', '-shared', '-fPIC', source, '-o', join(scratch, 'plugin')] as [string, ...string[]]),
        ...[`-DPYTHON_HOME=${JSON.stringify(jax)}`, `-DPLUGIN_FOLDER=${JSON.stringify(sources)}`],
        ...[
          `-I${folder}`,
          `-I${jax}/include/python${PYTHON}`,
          `${jax}/lib/libpython${PYTHON}.so`,
          `-Wl,-rpath,${jax}/lib`,
        ],
        // Python and XLA have threads, which must not lose their code when Node unloads its libraries.
        '-Wl,-z,nodelete',
      );
      renameSync(join(scratch, 'plugin'), plugin);
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  // Node loads the system's C++ library first, which may be older than jaxlib needs.
  const preloaded = [join(jax, 'lib', 'libstdc++.so.6'), process.env.LD_PRELOAD].filter(Boolean).join(':');
  return { X_TRAIN_PJRT: plugin, PJRT_HEADER: header, LD_PRELOAD: preloaded };
}
