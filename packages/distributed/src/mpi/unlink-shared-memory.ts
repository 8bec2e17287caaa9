import { readFileSync, rmSync } from 'node:fs';

/** MPICH's files among the lines of /proc/self/maps. */
export const MPICH_SHARED_MEMORY = /\/dev\/shm\/mpich_\w+$/gm;

/** MPICH leaves its shared memory behind if a job is killed. Once all ranks have mapped it, it needs no name. */
export function unlinkSharedMemory(): void {
  if (process.platform !== 'linux') return;
  for (const file of readFileSync('/proc/self/maps', 'utf8').match(MPICH_SHARED_MEMORY) ?? []) {
    rmSync(file, { force: true });
  }
}
