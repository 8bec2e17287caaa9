import type { Builder, Value } from '../../core/builder.ts';
import { sizeOf, type Shape } from '../../core/shapes.ts';
import { need, type Composite, type One, type Two } from '../definition.ts';

// The constants of Philox 4x32-10, from Salmon et al., "Parallel random numbers: as easy as 1, 2, 3" (2011).
const MULTIPLIERS = [0xd2511f53 | 0, 0xcd9e8d57 | 0];
const KEY_STEPS = [0x9e3779b9 | 0, 0xbb67ae85 | 0];
const ROUNDS = 10;
export const PHILOX = { multipliers: MULTIPLIERS, keySteps: KEY_STEPS, rounds: ROUNDS };

const MANTISSA = 2 ** 23;
const HALF_WORD = 2 ** 16;
/** erf(2 / √2): the share of a normal distribution that lies within two deviations. */
const WITHIN_TWO = 0.9544997361036416;
const NEWTON_STEPS = 5;

type Drawn = { shape: Shape };

/** The first elements of `x`, in a shape. */
function take(b: Builder, x: Value, shape: Shape): Value {
  return b.reshape(b.narrow(b.reshape(x, [sizeOf(x.shape)]), 0, 0, sizeOf(shape)), shape);
}

/** The least of the 65,536 values of a half word that dropout keeps. */
export function dropoutThreshold(b: Builder, rate: Value): Value {
  return b.cast(b.op('min', [b.op('round', [b.mul(rate, HALF_WORD)]), HALF_WORD - 1]), 'int32');
}

/** A block of four words for each counter. `keys` has a column for each counter, or one for all. */
export function philox(b: Builder, keys: Value, counters: Value): Value {
  const pair = (values: number[]): Value => b.constant(values, [2, 1], 'int32');
  const swap = (x: Value): Value => b.op('reverse', [x], { axes: [0] });
  // A block's words 0 and 2 are the rows of `even`, and its words 1 and 3 those of `odd`.
  let even = b.mul(counters, pair([1, 0]));
  let odd = b.fill(even.shape, 0, 'int32');
  let roundKey = keys;
  for (let round = 0; round < ROUNDS; round++) {
    [even, odd, roundKey] = b.scoped(() => {
      const [swapped, factors] = [swap(even), pair(MULTIPLIERS.toReversed())];
      const mixed = b.op('xor', [b.op('xor', [b.op('mulHigh', [swapped, factors]), odd]), roundKey]);
      return [mixed, b.mul(swapped, factors), b.add(roundKey, pair(KEY_STEPS))];
    }) as [Value, Value, Value];
  }
  return b.transpose(b.op('stack', [even, odd], { axis: 2 }), [1, 0, 2]);
}

/** A draw is a function of its key, two integers, so every executor gives the same bits and there is no state to save. */
export const random = {
  /** Philox's words for the counters 0, 1, 2 and so on. */
  randomBits(b, [key]: One, { shape }: Drawn) {
    need(key.dtype === 'int32' && key.shape.join() === '2', 'the key must be two integers');
    const counters = b.op('iota', [], { size: Math.ceil(sizeOf(shape) / 4) });
    return take(b, philox(b, b.reshape(key, [2, 1]), counters), shape);
  },
  /** From 0 up to 1, out of the low 23 bits of each word. */
  uniform: (b, [key]: One, { shape }: Drawn) =>
    b.mul(b.cast(b.op('and', [b.op('randomBits', [key], { shape }), MANTISSA - 1])), 1 / MANTISSA),
  /** By Box and Muller's method. */
  normal(b, [key]: One, { shape }: Drawn) {
    const pairs = b.op('uniform', [key], { shape: [2, Math.ceil(sizeOf(shape) / 2)] });
    const [u, v] = b.split(pairs, [1, 1]) as Two;
    const radius = b.op('sqrt', [b.mul(b.op('log', [b.sub(1, u)]), -2)]);
    const angle = b.mul(b.sub(v, 0.5), 2 * Math.PI);
    return take(b, b.concat(['sin', 'cos'].map((side) => b.mul(radius, b.op(side, [angle])))), shape);
  },
  /** Normal within two deviations: the distribution function, inverted by Newton's method. */
  truncatedNormal(b, [key]: One, { shape }: Drawn) {
    const share = b.mul(b.sub(b.op('uniform', [key], { shape }), 0.5), 2 * WITHIN_TWO);
    const slope = Math.sqrt(Math.PI) / 2;
    let z = b.mul(share, slope);
    for (let step = 0; step < NEWTON_STEPS; step++) {
      [z] = b.scoped(() => [
        b.add(z, b.mul(b.sub(share, b.op('erf', [z])), b.mul(b.op('exp', [b.mul(z, z)]), slope))),
      ]) as One;
    }
    return b.op('clip', [b.mul(z, Math.SQRT2), -2, 2]);
  },
  /** 0 with probability `rate`, and 1 / (1 - rate) elsewhere. Bits are most of the cost, so each element gets 16. */
  dropoutMask(b, [key, rate]: Two, { shape }: Drawn) {
    const words = b.op('randomBits', [key], { shape: [Math.ceil(sizeOf(shape) / 2)] });
    const halves = [b.op('and', [words, HALF_WORD - 1]), b.op('mulHigh', [words, HALF_WORD])];
    const kept = b.op('lessEqual', [dropoutThreshold(b, rate), take(b, b.op('stack', halves, { axis: 1 }), shape)]);
    return b.mul(b.cast(kept), b.div(1, b.sub(1, rate)));
  },
} satisfies Record<string, Composite>;
