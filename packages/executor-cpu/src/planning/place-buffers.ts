import type { Buffer } from '../memory/views.ts';
import { roundUp, type Step } from './steps.ts';

/**
 * A run's base pointers are numbered in this order: the workspace, the constants, the inputs, the state, the outputs.
 */
export const WORKSPACE = 0;
export const CONSTANTS = 1;

/** Returns the bytes for `size` elements, rounded up so that each buffer in the workspace starts on a cache line. */
export const alignedBytes = (size: number): number => roundUp(4 * size, 64);

/** The first and the last step that uses each buffer. */
export function lifetimes(steps: readonly Step[]): Map<Buffer, { first: number; last: number }> {
  const lives = new Map<Buffer, { first: number; last: number }>();
  steps.forEach(({ buffers }, now) => {
    for (const buffer of buffers) {
      const life = lives.get(buffer);
      if (life) life.last = now;
      else lives.set(buffer, { first: now, last: now });
    }
  });
  return lives;
}

/** Puts each unplaced buffer in the first gap of the workspace that fits. Returns the workspace's size in bytes. */
export function placeBuffers(steps: readonly Step[]): number {
  const lives = lifetimes(steps);
  /** The buffers that are in use, in the order of their offsets. */
  const placed: Buffer[] = [];
  let bytes = 0;
  steps.forEach((step, now) => {
    const isSpent = (buffer: Buffer): boolean => lives.get(buffer)!.last === now && placed.includes(buffer);
    const spent = step.buffers.filter(isSpent);
    for (const buffer of step.buffers) {
      if (buffer.base !== undefined) continue;
      buffer.base = WORKSPACE;
      const reused = spent.findIndex((read) => step.mayOverwrite?.(buffer, read));
      if (reused >= 0) {
        const [read] = spent.splice(reused, 1) as [Buffer];
        buffer.offset = read.offset;
        placed[placed.indexOf(read)] = buffer;
        continue;
      }
      const own = alignedBytes(buffer.size);
      let at = 0;
      for (; at < placed.length && buffer.offset + own > placed[at]!.offset; at++)
        buffer.offset = placed[at]!.offset + alignedBytes(placed[at]!.size);
      placed.splice(at, 0, buffer);
      bytes = Math.max(bytes, buffer.offset + own);
    }
    for (const buffer of step.buffers) if (isSpent(buffer)) placed.splice(placed.indexOf(buffer), 1);
  });
  return bytes;
}
