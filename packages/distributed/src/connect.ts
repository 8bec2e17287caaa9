import type { Communicator } from './communicator.ts';
import { connection } from './connection.ts';
import { connectMpi } from './mpi/connect-mpi.ts';
import { readPlacement } from './placement.ts';
import { singleProcess } from './single-process.ts';

/**
 * Joins the job: over MPI if a launcher started several ranks, else alone, with nothing of MPI loaded.
 * Throws if there are several ranks and MPI is unusable. Later calls give the same communicator.
 */
export function connect(): Communicator {
  if (!connection.get() && readPlacement().isParallel) return connectMpi();
  return getCommunicator();
}

/** What `connect` gave or, before that, the single-process communicator. It never loads MPI. */
export function getCommunicator(): Communicator {
  return connection.get() ?? singleProcess;
}
