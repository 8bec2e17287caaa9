import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export type ToolName =
  'python' | 'mlflow' | 'mpiexec' | 'llama-server' | 'chromium' | 'firefox-esr' | 'WebKitWebDriver' | 'xvfb-run';

const environments = fileURLToPath(new URL('../../../.cache', import.meta.url));

/** The environment in which `.ci/run` installs each program. */
const environmentOf: Partial<Record<ToolName, string>> = {
  python: 'python',
  mlflow: 'python',
  mpiexec: 'mpich',
  'llama-server': 'llama',
};

const HAS_MODULES = `
from importlib.util import find_spec
assert all(map(find_spec, ['tensorboard', 'mlflow', 'safetensors', 'numpy']))`;

/** Any machine has some `python`, and many have another MPI's `mpiexec`: the tests need these ones. */
const isSuitable: Partial<Record<ToolName, (path: string) => boolean>> = {
  python: (path) => spawnSync(path, ['-c', HAS_MODULES]).status === 0,
  mpiexec: (path) => /HYDRA/.test(spawnSync(path, ['--version'], { encoding: 'utf8' }).stdout ?? ''),
};

/** The path of an outside program. If it is missing, a test may skip on a user's machine, but never under CI. */
export function findTool(name: ToolName): string | undefined {
  const environment = environmentOf[name];
  const ours = environment && join(environments, environment, 'bin', name);
  if (ours && existsSync(ours)) return ours;

  const found = (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path) && (isSuitable[name]?.(path) ?? true));
  if (!found && process.env.CI) throw new Error(`The tests need ${name}, which is missing. .ci/run installs it.`);
  return found;
}
