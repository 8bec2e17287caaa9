import { createHash } from 'node:crypto';

export { inspect } from 'node:util';

export const IS_NODE: boolean = true;

/** Memory that need not be zeroed. */
export const allocateBytes = (length: number): ArrayBufferLike => Buffer.allocUnsafeSlow(length).buffer;

/** The hash in hexadecimal. The parts are read before this returns, so the caller may change them at once. */
export async function sha256(parts: Iterable<string | Uint8Array>): Promise<string> {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(part);
  return hash.digest('hex');
}
