import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { tryLockFile } from '@x/distributed/lock';
import { writeAtomically } from '@x/platform';
import { projectInstallation } from './addon-package.ts';
import { ensureAddon } from './fetch-addon.ts';
import { type Installation, installationFile, readInstallation, setupHome } from './installation.ts';
import { micromambaVersion } from './machine.ts';
import { fromCondaForge, fromFolder, fromStockInstaller } from './origins.ts';
import { probeBinding } from './probe-binding.ts';
import { say } from './say.ts';

export interface InstallOptions {
  /** The absolute path of a libtensorflow folder, which is then the only origin tried. */
  libtensorflow?: string;
  /** Choose and compile again, even if the present installation works. */
  force?: boolean;
}

/** Makes the addon work. If it throws or is interrupted, the installation is as it was. */
export async function install({ libtensorflow, force }: InstallOptions): Promise<void> {
  const release = await lockHome();
  try {
    const present = readInstallation();
    if (
      !force &&
      present &&
      (libtensorflow ?? present.libtensorflow) === present.libtensorflow &&
      (await works(present))
    ) {
      await ensureAddon();
      return;
    }
    const chosen = await (libtensorflow ? fromFolder(libtensorflow) : fromBestOrigin());
    if (chosen) await writeAtomically(installationFile(), [Buffer.from(JSON.stringify(chosen, null, 2))]);
  } finally {
    release();
  }
}

function works({ binding }: Installation): Promise<boolean> {
  return probeBinding(binding).then(
    () => true,
    () => false,
  );
}

/** Gives nothing if the best there is, is what the project has already. */
async function fromBestOrigin(): Promise<Installation | undefined> {
  if (process.platform === 'win32') throw new Error("libtensorflow's addon does not work on Windows. It does in WSL.");
  if (micromambaVersion()) {
    try {
      return await fromCondaForge();
    } catch (error) {
      say(`conda-forge's build cannot be used: ${(error as Error).message}`);
    }
  }

  const own = projectInstallation();
  if (own && (await works(own))) {
    await rm(installationFile(), { force: true });
    return undefined;
  }
  try {
    return await fromStockInstaller();
  } catch (error) {
    say(`The stock installer cannot be used: ${(error as Error).message}`);
    throw new Error(
      'Native TensorFlow could not be set up. It takes micromamba and a C++ compiler on PATH, ' +
        'or a libtensorflow folder that you name with --libtensorflow DIR.',
      { cause: error },
    );
  }
}

/** Waits for other set-ups, and gives the function that lets the next one go on. */
export async function lockHome(): Promise<() => void> {
  const home = setupHome();
  await mkdir(home, { recursive: true }).catch((error: Error) => {
    throw new Error(`${error.message}. Set X_TRAIN_HOME to a folder that you can write to.`);
  });
  for (let attempt = 0; ; attempt++) {
    const lock = tryLockFile(join(home, '.lock'));
    if (lock) return lock.release;
    if (attempt === 0) say('Waiting for another set-up to finish');
    await setTimeout(250);
  }
}
