import type { Communicator } from './communicator.ts';

const KEY = Symbol.for('@x/distributed.connection');

/** MPI starts once in a process, so all copies of this package in it, bundled or installed, share the connection. */
export const connection = {
  get: (): Communicator | undefined => Reflect.get(process, KEY),
  set: (communicator: Communicator): void => void Reflect.set(process, KEY, communicator),
};
