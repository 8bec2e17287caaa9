import { join } from 'node:path';
import { ADDON, ADDON_VERSION, stockInstallation } from './addon-package.ts';
import { cachedFolder } from './cached-folder.ts';
import { compileBinding, requireCompiler } from './compile-binding.ts';
import { ensureAddon, fetchAddon, runNpm } from './fetch-addon.ts';
import type { Installation } from './installation.ts';
import { probeBinding } from './probe-binding.ts';
import { runProgram } from './run-program.ts';
import { say } from './say.ts';

/** Later releases need a newer libstdc++ than Debian 12 has. */
const CONDA_VERSION = '2.18';

/** The CUDA build loads these by name, and does not depend on them. */
const CUDA_LIBRARIES = [
  ...['cuda-version=12', 'cudnn=9', 'cuda-cudart', 'cuda-cupti', 'cuda-nvcc-tools', 'cuda-nvvm-tools', 'cuda-nvrtc'],
  ...['libcublas', 'libcufft', 'libcurand', 'libcusolver', 'libcusparse', 'libnvjitlink'],
];

export async function fromFolder(libtensorflow: string): Promise<Installation> {
  return { origin: 'folder', libtensorflow, binding: await compileBinding(libtensorflow) };
}

export async function fromCondaForge(build: 'CPU' | 'CUDA'): Promise<Installation> {
  requireCompiler();
  const variant = build.toLowerCase();
  const libtensorflow = await cachedFolder(
    `libtensorflow-${CONDA_VERSION}-${build === 'CUDA' ? 'cudnn' : variant}`,
    async (folder) => {
      say(`Downloading libtensorflow ${CONDA_VERSION} (${build}) from conda-forge`);
      await runProgram('micromamba', [
        ...['create', '--yes', '--quiet', '--prefix', join(folder, 'env')],
        ...['--override-channels', '--channel', 'conda-forge', `libtensorflow=${CONDA_VERSION}.*=${variant}*`],
        ...(build === 'CUDA' ? CUDA_LIBRARIES : []),
      ]);
    },
  ).then((folder) => join(folder, 'env'));
  return { origin: `conda-forge, ${build}`, libtensorflow, binding: await compileBinding(libtensorflow) };
}

export async function fromStockInstaller(): Promise<Installation> {
  // Elsewhere it has no library of this version, or one that the addon does not find.
  if (process.platform !== 'linux' || process.arch !== 'x64') throw new Error('It serves only Linux on x86-64.');
  // The installer rewrites files of its package, which pnpm shares between projects: it gets a copy of its own.
  const folder = await cachedFolder(`stock-${ADDON_VERSION}`, async (folder) => {
    await fetchAddon(folder);
    say('Running the stock installer, which downloads libtensorflow 2.9');
    // By name, since npm 12 skips install scripts, in `npm rebuild` too.
    await runNpm(join(folder, 'node_modules', ADDON), 'run', 'install');
    await probeBinding(stockInstallation(join(folder, 'node_modules', ADDON)).binding);
  });
  await ensureAddon();
  return stockInstallation(join(folder, 'node_modules', ADDON));
}
