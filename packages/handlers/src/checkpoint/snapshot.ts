import type { Stateful } from '../stateful.ts';
import { encodeTree } from './state-tree.ts';

/** Less is written in a moment, and copied without a care. */
const LARGE_BYTES = 32e6;

/**
 * The state with nothing in it that training will change, if it is large enough to be written in the background.
 * Gives undefined too if that would take a second copy of much of it.
 */
export function snapshotOf(state: Record<string, unknown>, parts: Map<string, Stateful>): typeof state | undefined {
  const bytes = { copied: 0, shared: 0 };
  for (const [name, part] of parts) {
    const { tensors } = encodeTree({ [name]: state[name] });
    for (const { data } of Object.values(tensors)) {
      if (part.givesCopies) bytes.copied += data.byteLength;
      else bytes.shared += data.buffer.byteLength;
    }
  }
  if (bytes.copied + bytes.shared <= LARGE_BYTES || bytes.shared > LARGE_BYTES) return undefined;
  return Object.fromEntries(
    [...parts].map(([name, part]) => [name, part.givesCopies ? state[name] : structuredClone(state[name])]),
  );
}
