import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';

export { inspect } from 'node:util';

export const IS_NODE: boolean = true;

/** Memory that need not be zeroed. */
export const allocateBytes = (length: number): ArrayBufferLike => Buffer.allocUnsafeSlow(length).buffer;

const HASHED_AT_ONCE = 2 ** 20;
const LEAST_SLICE_MS = 5;

/** The hash in hex. Much data is hashed in slices, each a third as long as the other work before it, such as a step. */
export async function sha256(parts: Iterable<string | Uint8Array>): Promise<string> {
  const hash = createHash('sha256');
  let deadline = performance.now() + LEAST_SLICE_MS;
  for (const part of parts) {
    const bytes = typeof part === 'string' ? Buffer.from(part) : part;
    for (let start = 0; start < bytes.length; start += HASHED_AT_ONCE) {
      hash.update(bytes.subarray(start, start + HASHED_AT_ONCE));
      const pausedAt = performance.now();
      if (pausedAt < deadline) continue;
      await setImmediate();
      deadline = performance.now() + Math.max(LEAST_SLICE_MS, (performance.now() - pausedAt) / 3);
    }
  }
  return hash.digest('hex');
}
