export type { Communicator, ReduceOp, ReducibleArray } from './communicator.ts';
export {
  connect,
  environmentWithoutRank,
  getCommunicator,
  getLocalRank,
  getLocalWorldSize,
  getRank,
  getWorldSize,
} from '#platform/job';
