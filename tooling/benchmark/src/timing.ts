/** What one runner's process reports. */
export interface Timing {
  msPerStep: number;
  /** With recording and loading the graph. */
  firstStepMs?: number;
  /** The process's largest resident memory, in MB. */
  peakMb?: number;
  /** How many weights are trained. */
  parameters?: number;
  /** The arithmetic of one step, as PyTorch counts it. */
  gflop?: number;
}

/** One that warms up, and five that count, as in step_time.py. */
export const PASSES = 6;

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

/** `stamps` are the times at which the passes ended. */
export function timingOf(stamps: number[], steps: number): Timing {
  return { msPerStep: median(stamps.slice(1).map((end, index) => (end - stamps[index]!) / steps)) };
}

export async function timePasses(steps: number, pass: (epoch: number) => unknown): Promise<Timing> {
  const stamps: number[] = [];
  for (let epoch = 1; epoch <= PASSES; epoch++) {
    await pass(epoch);
    stamps.push(performance.now());
  }
  return timingOf(stamps, steps);
}
