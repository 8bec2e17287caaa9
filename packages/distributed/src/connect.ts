import type { Communicator } from './communicator.ts';
import { singleProcess } from './single-process.ts';

export function connect(): Communicator {
  return singleProcess;
}

export function getCommunicator(): Communicator {
  return singleProcess;
}
