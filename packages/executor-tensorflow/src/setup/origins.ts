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

export async function fromFolder(libtensorflow: string): Promise<Installation> {
  return { origin: 'folder', libtensorflow, binding: await compileBinding(libtensorflow) };
}

export async function fromCondaForge(): Promise<Installation> {
  requireCompiler();
  const folder = await cachedFolder(`libtensorflow-${CONDA_VERSION}-cpu`, async (into) => {
    say(`Downloading libtensorflow ${CONDA_VERSION} from conda-forge`);
    await runProgram('micromamba', [
      ...['create', '--yes', '--quiet', '--prefix', join(into, 'env')],
      ...['--override-channels', '--channel', 'conda-forge', `libtensorflow=${CONDA_VERSION}.*=cpu*`],
    ]);
  });
  const libtensorflow = join(folder, 'env');
  return { origin: 'conda-forge, CPU', libtensorflow, binding: await compileBinding(libtensorflow) };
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
