export { connect, getCommunicator } from './connect.ts';
export { environmentWithoutRank, getLocalRank, getLocalWorldSize, getRank, getWorldSize } from './placement.ts';
