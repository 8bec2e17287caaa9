import { getCommunicator, getRank } from '@x/distributed';
import { isThenable, messageOf } from '../check.ts';

/** Runs `prepare` on rank zero only. Connected ranks wait for it, and throw if it failed. */
export function onRankZero(prepare: () => unknown): unknown {
  const communicator = getCommunicator();
  const rank = communicator.worldSize > 1 ? communicator.rank : getRank();
  if (rank !== 0) {
    const [failure] = communicator.allGather<string | null>(null);
    // The same code awaits an async hook on rank zero, or chains on it, so it needs a promise here too.
    return failure === null ? Promise.resolve() : Promise.reject(new Error(`prepareData failed on rank 0: ${failure}`));
  }
  const succeed = (result: unknown): unknown => {
    communicator.allGather(null);
    return result;
  };
  const fail = (error: unknown): never => {
    communicator.allGather(messageOf(error));
    throw error;
  };
  let result: unknown;
  try {
    result = prepare();
  } catch (error) {
    fail(error);
  }
  return isThenable(result) ? result.then(succeed, fail) : succeed(result);
}
