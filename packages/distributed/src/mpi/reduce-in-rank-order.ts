import type { ReduceOp, ReducibleArray } from '../communicator.ts';

/** Leaves in `parts[own]` the result of ((part 0 op part 1) op part 2) and so on. Other parts are overwritten. */
export function reduceInRankOrder(parts: ReducibleArray[], own: number, op: ReduceOp): void {
  let total = parts[0]!;
  for (let rank = 1; rank < parts.length; rank++) {
    const part = parts[rank]!;
    if (rank === own) {
      // The operations commute, so the running total can move to where the result belongs.
      COMBINE[op](part, total);
      total = part;
    } else {
      COMBINE[op](total, part);
    }
  }
}

const COMBINE: Record<ReduceOp, (into: ReducibleArray, from: ReducibleArray) => void> = {
  sum(into, from) {
    for (let i = 0, n = into.length; i < n; i++) into[i] = into[i]! + from[i]!;
  },
  min(into, from) {
    for (let i = 0, n = into.length; i < n; i++) into[i] = Math.min(into[i]!, from[i]!);
  },
  max(into, from) {
    for (let i = 0, n = into.length; i < n; i++) into[i] = Math.max(into[i]!, from[i]!);
  },
};
