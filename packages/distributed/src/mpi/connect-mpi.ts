import { isMainThread } from 'node:worker_threads';
import type { Communicator } from '../communicator.ts';
import { connection } from '../connection.ts';
import { readPlacement, type Placement } from '../placement.ts';
import { abortJobOnExit, checkLauncherSocket } from './launcher-socket.ts';
import { leaveJobOnExit } from './leave-job-on-exit.ts';
import { LIBRARY_VARIABLE, loadLibrary, type Library } from './library.ts';
import { MpiCommunicator } from './mpi-communicator.ts';
import { RollCall } from './roll-call.ts';
import { unlinkSharedMemory } from './unlink-shared-memory.ts';
import { watchStart } from './watch-start.ts';

export interface MpiOptions {
  /** The path of libmpi. The default is `X_TRAIN_MPI_LIBRARY`, else the library beside the launcher. */
  library?: string;
}

/** Joins the job over MPI, also as its only rank. Later calls, and `connect`, give the same communicator. */
export function connectMpi(options: MpiOptions = {}): Communicator {
  const existing = connection.get();
  if (existing) return existing;
  if (!isMainThread) throw new Error('Only the main thread can join an MPI job. Move this call out of the worker.');

  const placement = readPlacement();
  const library = startMpi(options.library ?? process.env[LIBRARY_VARIABLE], placement);
  const rollCall = new RollCall(library, placement.rank, placement.worldSize);
  leaveJobOnExit(library, rollCall, placement.rank);
  const communicator = new MpiCommunicator(library, rollCall, placement);
  connection.set(communicator);
  communicator.barrier();
  unlinkSharedMemory();
  return communicator;
}

let failedStart: Error | undefined;

function startMpi(path: string | undefined, placement: Placement): Library {
  const { rank, worldSize, evidence } = placement;
  // A second MPI_Init would kill the process.
  if (failedStart) throw failedStart;
  const opening = `This process cannot join its job (${evidence})`;
  let library: Library;
  try {
    checkLauncherSocket();
    library = loadLibrary(path);
  } catch (error) {
    const message = `${opening}: ${(error as Error).message}`;
    if (placement.localWorldSize < worldSize) abortJobOnExit(message);
    throw new Error(message, { cause: error });
  }

  const actual = watchStart(placement, () => library.init());
  if (actual.rank === rank && actual.worldSize === worldSize) return library;
  unlinkSharedMemory();
  if (actual.worldSize === 1) library.finalize();
  throw (failedStart = new Error(
    `${opening}: ${library.path} sees it as rank ${actual.rank} of ${actual.worldSize}, so the library and the ` +
      `launcher do not belong together. Start the job with that MPI's own mpiexec (or srun --mpi=pmi2 or pmix), or ` +
      `set ${LIBRARY_VARIABLE} to the launcher's libmpi. To run alone, unset those variables.`,
  ));
}
