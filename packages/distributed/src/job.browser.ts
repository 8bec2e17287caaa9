// A page is always a job of one.
import type { Communicator } from './communicator.ts';
import { singleProcess } from './single-process.ts';

export const connect = (): Communicator => singleProcess;
export const getCommunicator = (): Communicator => singleProcess;
export const getRank = (): number => 0;
export const getLocalRank = (): number => 0;
export const getWorldSize = (): number => 1;
export const getLocalWorldSize = (): number => 1;
export const environmentWithoutRank = (): Record<string, string | undefined> => ({});
