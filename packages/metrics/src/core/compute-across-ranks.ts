import type { Accumulator } from './metric.ts';

/** The figure for all ranks' data, with the same bits on each. Every rank must call it. The metric stays as it was. */
export function computeAcrossRanks<Result>(
  metric: Accumulator<Result>,
  communicator: { allGather<T>(value: T): T[] },
): Result {
  const own = metric.stateDict();
  const all = communicator.allGather(own);
  if (all.length === 1) return metric.compute();
  try {
    metric.reset();
    for (const dict of all) metric.merge(dict);
    return metric.compute();
  } finally {
    metric.loadStateDict(own);
  }
}
