import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import writeFileAtomic from 'write-file-atomic';
import { projectInstallation } from './addon-package.ts';
import { ensureAddon } from './fetch-addon.ts';
import { type Installation, installationFile, readInstallation, setupHome } from './installation.ts';
import { findNvidiaGpu, micromambaVersion } from './machine.ts';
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
    if (!force && present && suits(present, libtensorflow) && (await works(present))) {
      await ensureAddon();
      return;
    }
    const chosen = await (libtensorflow ? fromFolder(libtensorflow) : fromBestOrigin());
    if (chosen) await writeFileAtomic(installationFile(), JSON.stringify(chosen, null, 2));
  } finally {
    await release();
  }
}

function suits(present: Installation, libtensorflow: string | undefined): boolean {
  if (libtensorflow) return present.libtensorflow === libtensorflow;
  const isUpgradable = present.origin === 'conda-forge, CPU' || present.origin === 'stock installer';
  return !(isUpgradable && findNvidiaGpu() && micromambaVersion());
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
    for (const build of findNvidiaGpu() ? (['CUDA', 'CPU'] as const) : (['CPU'] as const)) {
      try {
        return await fromCondaForge(build);
      } catch (error) {
        say(`conda-forge's ${build} build cannot be used: ${(error as Error).message}`);
        if (build === 'CUDA') say('Falling back on the CPU build, which leaves the GPU idle.');
      }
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
export async function lockHome(): Promise<() => Promise<void>> {
  // Loading it adds listeners for signals, which a program that only trains must not get.
  const { default: lockfile } = await import('proper-lockfile');
  const home = setupHome();
  await mkdir(home, { recursive: true }).catch((error: Error) => {
    throw new Error(`${error.message}. Set X_TRAIN_HOME to a folder that you can write to.`);
  });
  for (let attempt = 0; ; attempt++) {
    try {
      // A killed run stops refreshing its lock, which then goes stale.
      return await lockfile.lock(home, { lockfilePath: join(home, 'lock'), stale: 15_000, update: 1000 });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error;
      if (attempt === 0) say('Waiting for another set-up to finish');
      await setTimeout(250);
    }
  }
}
