import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ADDON, ADDON_VERSION, FETCHED_ADDON, findAddon } from './addon-package.ts';
import { cachedFolder } from './cached-folder.ts';
import { runProgram } from './run-program.ts';
import { say } from './say.ts';

/** The folder of the addon's package, which is fetched if the project has none. */
export async function ensureAddon(): Promise<string> {
  return findAddon() ?? join(await cachedFolder(FETCHED_ADDON, fetchAddon), 'node_modules', ADDON);
}

/** Installs the addon's package under `folder`, without running its install script. */
export async function fetchAddon(folder: string): Promise<void> {
  say(`Fetching ${ADDON} ${ADDON_VERSION}`);
  // loadAddon() hands the addon the project's TensorFlow.js. An empty package keeps npm from fetching a second one.
  await writeManifest(join(folder, 'no-tfjs'), { name: '@tensorflow/tfjs', version: ADDON_VERSION });
  await fetchPackages(folder, { [ADDON]: ADDON_VERSION, '@tensorflow/tfjs': 'file:no-tfjs' });
}

/** Installs packages under `folder`, and runs no script of theirs. */
export async function fetchPackages(folder: string, dependencies: Record<string, string>): Promise<void> {
  await writeManifest(folder, { dependencies });
  await runNpm(folder, 'install', '--ignore-scripts', '--no-audit', '--no-fund');
}

export async function runNpm(folder: string, ...args: string[]): Promise<void> {
  // On Windows npm is a batch file.
  await runProgram('npm', [...args, '--prefix', '.'], { cwd: folder, shell: process.platform === 'win32' });
}

async function writeManifest(folder: string, manifest: object): Promise<void> {
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, 'package.json'), JSON.stringify({ private: true, ...manifest }));
}
