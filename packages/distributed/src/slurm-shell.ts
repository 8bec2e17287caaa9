import { readlinkSync } from 'node:fs';

/** Whether this process was typed into the shell of `srun --pty bash`, which has the variables of task 0. */
export function isInSlurmShell(): boolean {
  const { SLURM_PTY_PORT, SLURM_PROCID, SLURM_TASK_PID } = process.env;
  if (!SLURM_PTY_PORT || SLURM_PROCID !== '0' || Number(SLURM_TASK_PID) === process.pid) return false;
  try {
    // The tasks of an srun that is typed into that shell inherit SLURM_PTY_PORT, but get no terminal.
    return readlinkSync(`/proc/${SLURM_TASK_PID}/fd/0`).startsWith('/dev/pts/');
  } catch {
    return true;
  }
}
