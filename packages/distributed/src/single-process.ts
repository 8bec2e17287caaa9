import { checkAllReduce, checkBroadcast } from './check-arguments.ts';
import type { Communicator } from './communicator.ts';

/** A job of one. It checks and copies as MPI does, so that mistakes show before a script meets a cluster. */
export const singleProcess: Communicator = {
  rank: 0,
  localRank: 0,
  worldSize: 1,
  allReduce: (values, op = 'sum') => checkAllReduce(values, op),
  broadcast: (values, root = 0) => checkBroadcast(values, root, 1),
  allGather: (value) => [structuredClone(value)],
  barrier: () => {},
};
