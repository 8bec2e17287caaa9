import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { entriesOf } from './cuda-wheels.ts';

/** Where the Python on the PATH keeps its packages. The working folder is not among them, as it may be anyone's. */
function pythonFolders(): string[] {
  const { stdout } = spawnSync('python3', ['-c', 'import sys; print(*sys.path, sep="\\n")'], { encoding: 'utf8' });
  return (stdout ?? '').split('\n').filter(Boolean);
}

/**
 * The file of XLA's plug-in for CUDA: the one that `X_TRAIN_PJRT` names, else JAX's in the `python3` on the PATH, else
 * JAX's in one of `folders`, which hold Python packages.
 */
export function findPlugin(folders: readonly string[] = []): string | undefined {
  if (process.env.X_TRAIN_PJRT) return resolve(process.env.X_TRAIN_PJRT);
  if (process.platform !== 'linux') return undefined;
  return [...pythonFolders(), ...folders]
    .flatMap((folder) => entriesOf(join(folder, 'jax_plugins')).sort().reverse())
    .map((folder) => join(folder, 'xla_cuda_plugin.so'))
    .find((file) => existsSync(file));
}
