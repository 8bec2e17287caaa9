/** Compiling a step for another length takes about as long as training on this many tokens. */
const GRAPH_IN_TOKENS = 600;

/** Rounds up to a multiple of 8, and by at most an eighth beyond that. */
function roundUp(length: number): number {
  const step = Math.max(8, 2 ** Math.floor(Math.log2(length) - 3));
  return Math.ceil(length / step) * step;
}

/** The lengths to pad to, rising, for which padding and compiling together cost least. The last is the longest sample's. */
export function paddedLengths(lengths: readonly number[]): number[] {
  const longest = lengths.reduce((most, length) => Math.max(most, length), 1);
  const counts = new Map<number, number>();
  for (const length of lengths) {
    const rounded = Math.min(roundUp(length), longest);
    counts.set(rounded, (counts.get(rounded) ?? 0) + 1);
  }
  // Each entry is the best choice for the samples up to some length, and how many those are.
  const best = [{ chosen: [] as number[], cost: 0, samples: 0 }];
  for (const [length, count] of [...counts].sort(([a], [b]) => a - b)) {
    const samples = best.at(-1)!.samples + count;
    const choices = best.map((below) => ({
      chosen: [...below.chosen, length],
      cost: below.cost + GRAPH_IN_TOKENS + (samples - below.samples) * length,
      samples,
    }));
    best.push(choices.reduce((a, b) => (b.cost < a.cost ? b : a)));
  }
  return best.at(-1)!.chosen;
}
