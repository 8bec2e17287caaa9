import { fstatSync, writeSync } from 'node:fs';

/** MPICH's launcher hands each rank an open socket, and names it in PMI_FD. */
function launcherSocket(): number | undefined {
  const descriptor = Number(process.env.PMI_FD);
  try {
    // Node 20 keeps the result of a plain stat, and while that is a socket's, it stops resolving symbolic links.
    return fstatSync(descriptor, { bigint: true }).isSocket() ? descriptor : undefined;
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

/** The launcher overlooks a rank that exits before MPI has started, and ranks on other hosts would wait for it. */
export function abortJobOnExit(cause: string): void {
  const socket = launcherSocket();
  if (socket === undefined) return;
  process.once('exit', () => {
    // The launcher may kill us before Node has printed the error.
    process.stderr.write(`${cause}\n`);
    writeSync(socket, 'cmd=abort exitcode=1\n');
  });
}
