import { readFileSync, rmSync } from 'node:fs';

/** MPICH's and Open MPI's files among the lines of /proc/self/maps. */
export const SHARED_MEMORY_FILES = /\/dev\/shm\/(mpich_|sm_segment\.)\S+$/gm;

/** MPI can leave its shared memory behind if a job is killed. Once all ranks have mapped it, it needs no name. */
export function unlinkSharedMemory(): void {
  if (process.platform !== 'linux') return;
  for (const file of readFileSync('/proc/self/maps', 'utf8').match(SHARED_MEMORY_FILES) ?? []) {
    rmSync(file, { force: true });
  }
}
