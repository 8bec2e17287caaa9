import { readFileSync, readlinkSync } from 'node:fs';
import { basename } from 'node:path';

const LAUNCHER_PROGRAM = /^(hydra_|pmi_proxy|mpiexec|mpirun|prte|orte)/;

/** The process that started this host's ranks. It need not be our parent: `mpiexec npm start` puts others between. */
export function findLauncher(): { pid: number; program: string } | undefined {
  try {
    for (let pid = process.ppid; pid > 0;) {
      const program = readlinkSync(`/proc/${pid}/exe`);
      if (LAUNCHER_PROGRAM.test(basename(program))) return { pid, program };
      pid = Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
    }
  } catch {
    // There is no /proc, or we have reached another user's process.
  }
  return undefined;
}
