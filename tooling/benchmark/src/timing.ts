/** What one runner's process reports. */
export interface Timing {
  msPerStep: number;
  /** With tracing and loading the graph. */
  firstStepMs?: number;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

/** The median of five passes, after one that warms up, as in step_time.py. */
export async function timePasses(steps: number, pass: (epoch: number) => unknown): Promise<Timing> {
  const times: number[] = [];
  for (let epoch = 1; epoch <= 6; epoch++) {
    const start = performance.now();
    await pass(epoch);
    times.push((performance.now() - start) / steps);
  }
  return { msPerStep: median(times.slice(1)) };
}
