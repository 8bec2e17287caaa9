import { buffersOf, type Step } from './steps.ts';
import type { Buffer } from './views.ts';

/** The first of a run's bases. Its constants follow, and then its inputs, its state and its outputs. */
export const WORKSPACE = 0;
export const CONSTANTS = 1;

/** Each buffer starts on a line of the cache. */
export const aligned = (size: number): number => Math.ceil(size / 16) * 16;

/** The first and the last step that uses each buffer. */
export function lifetimes(steps: readonly Step[]): Map<Buffer, { first: number; last: number }> {
  const lives = new Map<Buffer, { first: number; last: number }>();
  steps.forEach((step, last) => {
    for (const buffer of buffersOf(step)) lives.set(buffer, { first: lives.get(buffer)?.first ?? last, last });
  });
  return lives;
}

/** Gives each buffer that has no place one in the workspace, for as long as it is used. Gives the workspace's size. */
export function placeBuffers(steps: readonly Step[]): number {
  const lives = lifetimes(steps);
  /** By their offsets. */
  let placed: Buffer[] = [];
  let size = 0;
  steps.forEach((step, now) => {
    placed = placed.filter((buffer) => lives.get(buffer)!.last >= now);
    const spent = placed.filter((buffer) => lives.get(buffer)!.last === now);
    for (const buffer of buffersOf(step)) {
      if (buffer.base !== undefined) continue;
      buffer.base = WORKSPACE;
      const reused = spent.findIndex((read) => step.mayOverwrite?.(buffer, read));
      if (reused >= 0) {
        const [read] = spent.splice(reused, 1) as [Buffer];
        buffer.offset = read.offset;
        placed[placed.indexOf(read)] = buffer;
        continue;
      }
      let at = 0;
      for (; at < placed.length && buffer.offset + buffer.size > placed[at]!.offset; at++)
        buffer.offset = aligned(placed[at]!.offset + placed[at]!.size);
      placed.splice(at, 0, buffer);
      size = Math.max(size, aligned(buffer.offset + buffer.size));
    }
  });
  return size;
}
