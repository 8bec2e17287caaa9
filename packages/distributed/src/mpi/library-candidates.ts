import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { findLauncher } from './find-launcher.ts';

const OPEN_MPI_FILES = ['libmpi.so.40', 'libmpi.40.dylib'];
const MPICH_FILES = ['libmpi.so.12', 'libmpich.so.12', 'libmpi.12.dylib'];

/** The MPI libraries to try, best first: full paths beside a launcher, then bare names for the system's loader. */
export function libraryCandidates(): string[] {
  const files = fileNames();
  const launchers = [findLauncher()?.program, launcherOnPath()].filter((path) => path !== undefined);
  const folders = launchers.flatMap((path) =>
    ['lib', 'lib64', 'lib/release'].map((to) => join(dirname(path), '..', to)),
  );
  const beside = folders.flatMap((folder) => files.map((file) => join(folder, file))).filter(existsSync);
  // A launcher in /usr/bin has its library on the loader's path, which must win over some other mpiexec on PATH.
  const isSystemWide = launchers[0]?.startsWith('/usr/bin/');
  return [...new Set(isSystemWide ? [...files, ...beside] : [...beside, ...files])];
}

function fileNames(): string[] {
  const { OMPI_COMM_WORLD_RANK, PMI_RANK, PMIX_RANK } = process.env;
  let files = PMIX_RANK ? [...OPEN_MPI_FILES, ...MPICH_FILES] : [...MPICH_FILES, ...OPEN_MPI_FILES];
  if (OMPI_COMM_WORLD_RANK) files = OPEN_MPI_FILES;
  else if (PMI_RANK) files = MPICH_FILES;
  return files.filter((file) => file.endsWith('.dylib') === (process.platform === 'darwin'));
}

function launcherOnPath(): string | undefined {
  const found = (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, 'mpiexec'))
    .find(existsSync);
  return found && realpathSync(found);
}
