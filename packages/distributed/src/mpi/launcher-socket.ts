import { fstatSync, writeSync } from 'node:fs';

/** MPICH's launcher hands each rank an open socket, and names it in PMI_FD. */
function launcherSocket(): number | undefined {
  const descriptor = Number(process.env.PMI_FD);
  try {
    return fstatSync(descriptor).isSocket() ? descriptor : undefined;
  } catch {
    return undefined;
  }
}

export function checkLauncherSocket(): void {
  if (!process.env.PMI_FD || launcherSocket() !== undefined) return;
  throw new Error(
    'a program between the launcher and this process, such as npm, closed the connection to the launcher. ' +
      'Let the launcher start node itself: `mpiexec -n 2 node train.js`.',
  );
}

/** The launcher ends the job at the exit of a rank that has greeted it. Otherwise other hosts would wait for us. */
export function reportExitToLauncher(): void {
  const socket = launcherSocket();
  if (socket === undefined) return;
  process.once('exit', () => writeSync(socket, 'cmd=init pmi_version=1 pmi_subversion=1\n'));
}
