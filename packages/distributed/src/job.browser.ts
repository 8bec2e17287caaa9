// A page is always a job of one.
import type { Communicator } from './communicator.ts';
import { singleProcess } from './single-process.ts';

export const connect = (): Communicator => singleProcess;
export const getCommunicator = connect;
export const getRank = (): number => 0;
export const getLocalRank = getRank;
export const getWorldSize = (): number => 1;
export const getLocalWorldSize = getWorldSize;
export const environmentWithoutRank = (): Record<string, string | undefined> => ({});
