export type { Communicator, ReduceOp, ReducibleArray } from './communicator.ts';
export { connect, getCommunicator } from './connect.ts';
export { getLocalRank, getLocalWorldSize, getRank, getWorldSize } from './placement.ts';
