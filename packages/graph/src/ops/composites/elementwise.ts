import type { Builder, Operand, Value } from '../../core/builder.ts';
import type { Composite, One, Three, Two } from '../definition.ts';

const SELU_SCALE = 1.0507009873554805;
const SELU_FLOOR = 1.7580993408473768;

const isPositive = (b: Builder, x: Value): Value => b.op('less', [0, x]);
const square = (b: Builder, x: Value): Value => b.mul(x, x);
const clip = (b: Builder, x: Value, low: Operand, high: Operand): Value => b.op('max', [b.op('min', [x, high]), low]);
const otherLeg = (b: Builder, x: Value): Value => b.op('sqrt', [b.mul(b.sub(1, x), b.add(1, x))]);
/** For a huge x, whose square would overflow, asinh and acosh are both ln 2x. */
const unlessHuge = (b: Builder, x: Value, otherwise: Value): Value =>
  b.select(b.op('less', [1e9, x]), b.add(b.op('log', [x]), Math.LN2), otherwise);

export const elementwise = {
  not: (b, [x]: One) => b.op('xor', [x, 1]),
  or: (b, [x, y]: Two) => b.op('xor', [b.op('xor', [x, y]), b.op('and', [x, y])]),
  isNaN: (b, [x]: One) => b.op('not', [b.op('equal', [x, x])]),
  ceil: (b, [x]: One) => b.op('neg', [b.op('floor', [b.op('neg', [x])])]),
  square: (b, [x]: One) => square(b, x),
  rsqrt: (b, [x]: One) => b.div(1, b.op('sqrt', [x])),
  clip: (b, [x, low, high]: Three) => clip(b, x, low, high),
  tan: (b, [x]: One) => b.div(b.op('sin', [x]), b.op('cos', [x])),
  asin: (b, [x]: One) => b.op('atan2', [x, otherLeg(b, x)]),
  acos: (b, [x]: One) => b.op('atan2', [otherLeg(b, x), x]),
  atan: (b, [x]: One) => b.op('atan2', [x, 1]),
  sinh: (b, [x]: One) => b.mul(b.sub(b.op('expm1', [x]), b.op('expm1', [b.op('neg', [x])])), 0.5),
  cosh: (b, [x]: One) => b.mul(b.add(b.op('exp', [x]), b.op('exp', [b.op('neg', [x])])), 0.5),
  asinh(b, [x]: One) {
    const size = b.op('abs', [x]);
    const small = b.op('log1p', [b.add(size, b.div(square(b, x), b.add(b.op('sqrt', [b.add(square(b, x), 1)]), 1)))]);
    return b.mul(b.op('sign', [x]), unlessHuge(b, size, small));
  },
  acosh: (b, [x]: One) =>
    unlessHuge(b, x, b.op('log', [b.add(x, b.mul(b.op('sqrt', [b.sub(x, 1)]), b.op('sqrt', [b.add(x, 1)])))])),
  atanh: (b, [x]: One) => b.mul(b.sub(b.op('log1p', [x]), b.op('log1p', [b.op('neg', [x])])), 0.5),

  relu: (b, [x]: One) => b.op('max', [x, 0]),
  relu6: (b, [x]: One) => clip(b, x, 0, 6),
  leakyRelu: (b, [x, slope]: Two) => b.select(isPositive(b, x), x, b.mul(x, slope)),
  elu: (b, [x]: One) => b.select(isPositive(b, x), x, b.op('expm1', [x])),
  selu: (b, [x]: One) => b.select(isPositive(b, x), b.mul(x, SELU_SCALE), b.mul(b.op('expm1', [x]), SELU_FLOOR)),
  softplus: (b, [x]: One) =>
    b.add(b.op('max', [x, 0]), b.op('log1p', [b.op('exp', [b.op('neg', [b.op('abs', [x])])])])),
  /** `x · Φ(x)`, and then Φ(x) for the gradient. */
  gelu(b, [x]: One) {
    const cumulative = b.add(b.mul(b.op('erf', [b.mul(x, Math.SQRT1_2)]), 0.5), 0.5);
    return [b.mul(x, cumulative), cumulative];
  },

  // Each gradient takes dy, and then the function's output or, where that is not enough, its input.
  reluGrad: (b, [dy, y]: Two) => b.mul(dy, b.op('sign', [y])),
  relu6Grad: (b, [dy, y]: Two) => b.mul(dy, b.cast(b.op('and', [isPositive(b, y), b.op('less', [y, 6])]))),
  leakyReluGrad: (b, [dy, x, slope]: Three) => b.select(isPositive(b, x), dy, b.mul(dy, slope)),
  eluGrad: (b, [dy, y]: Two) => b.select(b.op('less', [y, 0]), b.mul(dy, b.add(y, 1)), dy),
  seluGrad: (b, [dy, y]: Two) => b.mul(dy, b.select(b.op('less', [y, 0]), b.add(y, SELU_FLOOR), SELU_SCALE)),
  softplusGrad: (b, [dy, x]: Two) => b.mul(dy, b.op('sigmoid', [x])),
  tanhGrad: (b, [dy, y]: Two) => b.mul(dy, b.sub(1, square(b, y))),
  sigmoidGrad: (b, [dy, y]: Two) => b.mul(b.mul(dy, y), b.sub(1, y)),
  sqrtGrad: (b, [dy, y]: Two) => b.div(b.mul(dy, 0.5), y),
  rsqrtGrad: (b, [dy, y]: Two) => b.mul(b.mul(dy, y), b.mul(square(b, y), -0.5)),
  geluGrad(b, [dy, x, cumulative]: Three) {
    // Inside the exponent, the density's constant costs no pass of its own.
    const scaled = b.mul(x, Math.SQRT1_2);
    const density = b.op('exp', [b.sub(-Math.log(Math.PI) / 2, b.op('square', [scaled]))]);
    return b.mul(b.add(b.mul(density, scaled), cumulative), dy);
  },
} satisfies Record<string, Composite>;
