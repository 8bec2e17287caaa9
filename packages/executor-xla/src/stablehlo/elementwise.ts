// The ops that work on each element alone. StableHLO's do not broadcast.
import { PHILOX } from '@x/graph/internal';
import { sizeOf, type Shape, type Type, type Value } from '@x/graph';
import { enumText, i64s, type Lowering, type One, type Two, type Writer } from './writer.ts';

const each =
  (op: string, attributes?: Record<string, string>) =>
  (w: Writer, inputs: Value[], _: unknown, type: Type): Value =>
    w.write(
      op,
      inputs.map((input) => w.broadcast(input, type.shape)),
      type,
      attributes,
    );

const compare = (direction: string): ReturnType<typeof each> =>
  each('compare', { comparison_direction: enumText('comparison_direction', direction) });

const isNonzero = (w: Writer, x: Value): Value => w.cast(x, 'bool');

/** StableHLO rounds a quotient towards zero. This is its remainder, and where that quotient is one too high for us. */
function truncatedRest(w: Writer, [a, b]: Two, type: Type): { rest: Value; isHigh: Value } {
  const rest = each('remainder')(w, [a, b], {}, type);
  return {
    rest,
    isHigh: w.op('and', [isNonzero(w, rest), w.op('xor', [w.op('less', [rest, 0]), w.op('less', [b, 0])])]),
  };
}

/** Dividing an integer by zero gives 0 on every executor. */
const unlessByZero = (w: Writer, divisor: Value, result: Value): Value =>
  divisor.dtype === 'int32' ? w.select(isNonzero(w, divisor), result, 0) : result;

export const elementwise = {
  neg: each('negate'),
  abs: each('abs'),
  sign: each('sign'),
  floor: each('floor'),
  round: each('round_nearest_even'),
  exp: each('exponential'),
  expm1: each('exponential_minus_one'),
  log: each('log'),
  log1p: each('log_plus_one'),
  sqrt: each('sqrt'),
  sin: each('sine'),
  cos: each('cosine'),
  tanh: each('tanh'),
  sigmoid: each('logistic'),
  erf: each('chlo.erf'),
  add: each('add'),
  sub: each('subtract'),
  mul: each('multiply'),
  div: each('divide'),
  max: each('maximum'),
  min: each('minimum'),
  atan2: each('atan2'),
  and: each('and'),
  xor: each('xor'),
  equal: compare('EQ'),
  less: compare('LT'),
  lessEqual: compare('LE'),
  select: each('select'),
  complex: each('complex'),
  real: each('real'),
  imag: each('imag'),
  cast(w, [x]: One, _, { dtype }: Type) {
    // XLA takes a product with a converted boolean for a choice, which makes NaN times false 0.
    if (x.dtype === 'bool' && dtype === 'float32') return w.select(x, w.scalar(1), 0);
    return w.convert(x, dtype);
  },
  pow(w, [base, exponent]: Two, _, type: Type) {
    if (type.dtype === 'float32') return each('power')(w, [base, exponent], {}, type);
    // XLA gives 0 for a negative power of -1.
    const isMinusOne = w.op('equal', [base, -1]);
    return each('power')(w, [base, w.select(isMinusOne, w.op('and', [exponent, 1]), exponent)], {}, type);
  },
  floorDiv(w, inputs: Two, _, type: Type) {
    const quotient = each('divide')(w, inputs, {}, type);
    if (type.dtype === 'float32') return w.op('floor', [quotient]);
    return unlessByZero(w, inputs[1], w.sub(quotient, w.cast(truncatedRest(w, inputs, type).isHigh, 'int32')));
  },
  mod(w, inputs: Two, _, type: Type) {
    const { rest, isHigh } = truncatedRest(w, inputs, type);
    return unlessByZero(w, inputs[1], w.select(isHigh, w.add(rest, inputs[1]), rest));
  },
  mulHigh(w, inputs: Two, _, { shape }: Type) {
    const widen = (x: Value): Value =>
      w.convert(w.write('bitcast_convert', [w.broadcast(x, shape)], { dtype: 'uint32', shape }), 'uint64');
    const product = w.write('multiply', inputs.map(widen), { dtype: 'uint64', shape });
    const high = w.write('shift_right_logical', [product, widen(w.scalar(32, 'int32'))], product);
    return w.write('bitcast_convert', [w.convert(high, 'uint32')], { dtype: 'int32', shape });
  },
  fft: (w, [x]: One, { inverse }: { inverse: boolean }) =>
    w.write('fft', [x], x, {
      fft_type: enumText('fft_type', inverse ? 'IFFT' : 'FFT'),
      fft_length: i64s(x.shape.slice(-1)),
    }),

  /** The same bits as the definition, but with each of Philox's four words in an array of its own, so that it all fuses. */
  randomBits(w, [key]: One, { shape }: { shape: Shape }) {
    const size = Math.ceil(sizeOf(shape) / 4);
    const [first, second] = PHILOX.multipliers as [number, number];
    const zeros = w.fill([size], 0, 'int32');
    let block = [w.op('iota', [], { size }), zeros, zeros, zeros];
    let keys = w.apply('unstack', [key], { axis: 0 });
    for (let round = 0; round < PHILOX.rounds; round++) {
      const mix = (from: number, factor: number, other: number, key: Value): Value[] => [
        w.op('xor', [w.op('xor', [w.op('mulHigh', [block[from]!, factor]), block[other]!]), key]),
        w.mul(block[from]!, factor),
      ];
      block = [...mix(2, second, 1, keys[0]!), ...mix(0, first, 3, keys[1]!)];
      keys = keys.map((key, at) => w.add(key, PHILOX.keySteps[at]!));
    }
    return w.reshape(w.narrow(w.reshape(w.op('stack', block, { axis: 1 }), [4 * size]), 0, 0, sizeOf(shape)), shape);
  },
} satisfies Record<string, Lowering>;
