import { getCommunicator } from '@x/distributed';
import { messageOf } from './values.ts';

export const isRankZero = (): boolean => getCommunicator().rank === 0;

/** The largest of the ranks' whole numbers. */
export function maxOverRanks(value: number): number {
  const communicator = getCommunicator();
  if (communicator.worldSize === 1) return value;
  const values = Int32Array.of(value);
  communicator.allReduce(values, 'max');
  return values[0]!;
}

/** Whether the condition holds on any rank, so that all take the same turn at the same iteration. */
export const onAnyRank = (condition: boolean): boolean => maxOverRanks(Number(condition)) > 0;

export function rankZeroValue(value: number): number {
  const values = Float64Array.of(value);
  getCommunicator().broadcast(values);
  return values[0]!;
}

/** Runs `action` on every rank and gives all results. If it throws on one rank, this throws on all. */
export async function onEveryRank<T>(action: () => T | Promise<T>): Promise<T[]> {
  const communicator = getCommunicator();
  if (communicator.worldSize === 1) return [await action()];
  let result: T | undefined;
  try {
    result = await action();
  } catch (error) {
    communicator.allGather({ failure: messageOf(error) });
    throw error;
  }
  return communicator.allGather<{ result?: T; failure?: string }>({ result }).map(({ result, failure }, rank) => {
    if (failure !== undefined) throw new Error(`On rank ${rank}: ${failure}`);
    return result as T;
  });
}

/** Runs `action` on rank zero alone. Every rank gets its result, or its failure. */
export async function onRankZero<T>(action: () => T | Promise<T>): Promise<T> {
  const [result] = await onEveryRank(() => (isRankZero() ? action() : undefined));
  return result as T;
}
