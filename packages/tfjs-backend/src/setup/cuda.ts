import { spawnSync } from 'node:child_process';
import { cachedFolder, lockHome, say } from '@x/executor-tensorflow/internal';
import { CUDA_FOLDER, findXla, JAX_VERSION, openXla } from '../runtime/open-xla.ts';

/** CUDA 12 is used because it supports older drivers and cards as well as all those that CUDA 13 supports. */
const WHEELS = `jax-cuda12-plugin[with-cuda]==${JAX_VERSION}`;
/** Only the wheels' libraries are used, so the version of the Python that fetches them does not matter. */
const PIP_FLAGS = ['--only-binary=:all:', '--python-version=3.12', '--disable-pip-version-check'];

/** Fetches XLA's plug-in and NVIDIA's libraries from pip's index into a folder, leaving Python's packages untouched. */
export async function installCuda(): Promise<void> {
  if (process.platform !== 'linux') throw new Error("XLA's plug-in for CUDA is for Linux only. On Windows, use WSL.");
  const release = await lockHome();
  try {
    await cachedFolder(CUDA_FOLDER, async (folder) => {
      say(`Fetching ${WHEELS}, which is several gigabytes`);
      const args = ['-m', 'pip', 'install', '--target', folder, ...PIP_FLAGS, WHEELS];
      const { status, error } = spawnSync('python3', args, { cwd: folder, stdio: ['ignore', 2, 2] });
      if (status !== 0)
        throw new Error(
          `--cuda needs python3 with pip, and a package index. ${error?.message ?? 'pip failed; see above.'}`,
        );
    });
  } finally {
    release();
  }
}

export async function reportXla(): Promise<{ isReady: boolean; rows: Record<string, string> }> {
  if (!findXla()) return { isReady: false, rows: { XLA: 'not installed; --cuda fetches it' } };
  return openXla('float32').then(
    ({ deviceName, version }) => ({ isReady: true, rows: { XLA: `ready on ${deviceName}, ${version}` } }),
    (error: Error) => ({ isReady: false, rows: { XLA: `not ready. ${error.message}` } }),
  );
}
