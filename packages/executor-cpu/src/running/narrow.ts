// Many models are published in 16 bits, so their weights can be stored exactly in half the memory.

export type NarrowType = 'bfloat16' | 'float16';

const bitsOf = ({ buffer, byteOffset, length }: Float32Array): Int32Array => new Int32Array(buffer, byteOffset, length);

function bitsSetIn(bits: Int32Array): number {
  let seen = 0;
  // A read past the end gives undefined, which `|` treats as 0.
  for (let index = 0; index < bits.length; index += 4)
    seen |= bits[index]! | bits[index + 1]! | bits[index + 2]! | bits[index + 3]!;
  return seen;
}

/**
 * Returns the 16-bit type that holds all values exactly, if there is one. An array of zeros gets none, since it is
 * usually optimizer state that is about to change.
 */
export function narrowTypeOf(values: Float32Array): NarrowType | undefined {
  const bits = bitsOf(values);
  let seen = 0;
  // The scan stops at the first chunk that needs 32 bits, which for most float32 weights is the very first.
  for (let first = 0; first < bits.length && (seen & 0x1fff) === 0; first += 2 ** 14)
    seen |= bitsSetIn(bits.subarray(first, first + 2 ** 14));
  if (seen === 0 || (seen & 0x1fff) !== 0) return undefined;
  if ((seen & 0xffff) === 0) return 'bfloat16';
  for (let index = 0; index < values.length; index++)
    if (!(Math.abs(values[index]!) <= 65504 && Number.isInteger(values[index]! * 2 ** 24))) return undefined;
  return 'float16';
}

export function narrow(values: Float32Array, type: NarrowType, halves: Uint16Array): void {
  const bits = bitsOf(values);
  if (type === 'bfloat16') {
    // Writing two elements at a time is twice as fast.
    const pairs = new Int32Array(halves.buffer, halves.byteOffset, halves.length >> 1);
    for (let index = 0; index < pairs.length; index++) pairs[index] = (bits[2 * index]! >>> 16) | bits[2 * index + 1]!;
    halves[halves.length - 1] = bits[halves.length - 1]! >>> 16;
    return;
  }
  for (let index = 0; index < bits.length; index++) {
    const size = Math.abs(values[index]!);
    const rest = size < 2 ** -14 ? size * 2 ** 24 : ((bits[index]! & 0x7fffffff) >>> 13) - (112 << 10);
    halves[index] = ((bits[index]! >>> 16) & 0x8000) | rest;
  }
}

export function widen(halves: Uint16Array, type: NarrowType, values: Float32Array): void {
  const bits = bitsOf(values);
  for (let index = 0; index < bits.length; index++) {
    const half = halves[index]!;
    if (type === 'bfloat16') bits[index] = half << 16;
    else if (half & 0x7c00) bits[index] = ((half & 0x8000) << 16) | (((half & 0x7fff) + (112 << 10)) << 13);
    else values[index] = (half & 0x3ff) * (half & 0x8000 ? -(2 ** -24) : 2 ** -24);
  }
}
