import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

export const SETUP_COMMAND = 'npx x-train-setup';

/** What the set-up command chose. It is written last, so what it names is complete. */
export interface Installation {
  origin: 'folder' | 'conda-forge, CPU' | 'stock installer';
  /** The folder with libtensorflow's `lib` and `include`. */
  libtensorflow: string;
  /** The compiled addon, tfjs_binding.node. */
  binding: string;
}

/** Where set-up keeps everything: outside any project, so that projects share it and reinstalls leave it alone. */
export function setupHome(): string {
  const root = process.env.X_TRAIN_HOME || envPaths('x-train', { suffix: '' }).cache;
  return resolve(root, `${process.platform}-${process.arch}`);
}

export function installationFile(): string {
  return join(setupHome(), 'installation.json');
}

/** The last set-up's result, unless its files have gone since. */
export function readInstallation(): Installation | undefined {
  try {
    const installation = JSON.parse(readFileSync(installationFile(), 'utf8')) as Installation;
    return existsSync(installation.binding) && existsSync(installation.libtensorflow) ? installation : undefined;
  } catch {
    return undefined;
  }
}
