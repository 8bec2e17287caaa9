/** Scrambles 32 bits so that each input bit affects every output bit (MurmurHash3's finalizer). */
export function mix(bits: number): number {
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/** Hashes safe integers, in order, to 32 bits. */
export function hash(salt: number, parts: readonly number[]): number {
  let state = mix(salt + 0x9e3779b9);
  for (const part of parts) state = mix(mix(state ^ part) + Math.floor(part / 2 ** 32) + 0x7f4a7c15);
  return state;
}

/** Keeps the draws of one seed independent from one use to another. */
export const Purpose = { order: 1, sample: 2, split: 3, source: 4, transform: 5, batch: 6 } as const;
