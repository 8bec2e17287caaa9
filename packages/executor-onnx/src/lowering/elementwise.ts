import { sizeOf, type DType, type Value } from '@x/graph';
import {
  largestDivisor,
  named,
  only,
  typed,
  type Emit,
  type Lowering,
  type One,
  type Three,
  type Two,
  type Typed,
} from './lowering.ts';

const less = (e: Emit, a: Value | number, b: Value | number): Value => e.op('less', [a, b]);
const isNumber = (e: Emit, x: Value): Value => e.op('equal', [x, x]);

/** WebGPU's own maximum and minimum pass over NaN. */
const extreme =
  (op: 'Max' | 'Min'): Lowering =>
  (e, [a, b]: Two) => {
    if (e.target !== 'webgpu') return e.one(op, [a, b]);
    const chosen = e.select(op === 'Max' ? less(e, a, b) : less(e, b, a), b, a);
    const isPlain = b.dtype === 'int32' || (b.source.values && !Array.from(b.source.values).includes(NaN));
    return isPlain ? chosen : e.select(isNumber(e, b), chosen, b);
  };

/** In doubles, where no divisor can end the process. */
function divideIntegers(e: Emit, a: Typed, b: Typed, shape: Value['shape']): Value {
  const quotient = e.one('Floor', [e.one('Div', [e.convert(a, 'float64'), e.convert(b, 'float64')])]);
  return e.select(e.op('equal', [b, 0]), 0, typed(e.convert(e.convert(quotient, 'int64'), 'int32'), shape, 'int32'));
}

/** The CPU starts a loop anew for each row that a vector is broadcast over. Short rows are joined to about this length. */
const LONG_ROW = 1024;

const arithmetic =
  (op: string): Lowering =>
  (e, inputs: Two, _, { shape }) => {
    const [size, width] = [sizeOf(shape), shape.at(-1) ?? 1];
    const isVector = (x: Value): boolean => sizeOf(x.shape) === width && x.shape.at(-1) === width;
    const hasShortRows = width > 1 && width <= LONG_ROW / 8 && size >= 16 * LONG_ROW && inputs.some(isVector);
    if (e.target !== 'cpu' || !hasShortRows) return e.one(op, inputs);
    const copies = largestDivisor(size / width, LONG_ROW / width);
    const joined = (x: Value): Value =>
      e.reshape(isVector(x) ? e.broadcast(e.reshape(x, [width]), [copies, width]) : x, [
        isVector(x) ? 1 : size / width / copies,
        copies * width,
      ]);
    if (!inputs.some((x) => sizeOf(x.shape) === size)) return e.one(op, inputs);
    return e.one('Reshape', [e.one(op, inputs.map(joined) as Two), e.longs(shape)]);
  };

const NOT_WEBGPU = ['portable', 'cpu'] as const;

export const elementwise = {
  neg: named('Neg'),
  abs: named('Abs'),
  floor: named('Floor'),
  ceil: named('Ceil'),
  exp: named('Exp'),
  log: named('Log'),
  sqrt: named('Sqrt'),
  sin: named('Sin'),
  cos: named('Cos'),
  tanh: named('Tanh'),
  sigmoid: named('Sigmoid'),
  erf: named('Erf'),
  add: arithmetic('Add'),
  sub: arithmetic('Sub'),
  mul: arithmetic('Mul'),
  div: arithmetic('Div'),
  less: named('Less'),
  lessEqual: named('LessOrEqual'),
  not: named('Not'),
  select: named('Where'),
  max: extreme('Max'),
  min: extreme('Min'),
  equal: (e, inputs: Two) =>
    e.one(
      'Equal',
      inputs.map((x) => (x.dtype === 'bool' ? (e.cast(x) as Typed) : x)),
    ),
  cast: (e, [x]: One, { dtype }: { dtype: DType }) => e.convert(x, dtype),
  relu: only([...NOT_WEBGPU], named('Relu')),
  // The CPU's sign branches on each element. A ReLU's output is never below 0, and NaN stays.
  reluGrad: only(['cpu'], (e, [dy, y]: Two) => e.mul(dy, e.op('min', [e.mul(y, 2 ** 127), 1]))),
  elu: only(['portable'], named('Elu')),
  selu: only(['portable'], named('Selu')),
  softplus: only(['portable'], named('Softplus')),
  relu6: only(['portable'], (e, [x]: One) => e.one('Clip', [x, e.scalar(0), e.scalar(6)] as Three)),

  sign: (e, [x]: One) =>
    e.target === 'webgpu'
      ? e.select(less(e, 0, x), e.scalar(1, x.dtype), e.select(less(e, x, 0), -1, x))
      : e.one('Sign', [x]),
  round(e, [x]: One) {
    if (e.target !== 'webgpu') return e.one('Round', [x]);
    const below = e.op('floor', [x]);
    const [fraction, odd] = [e.sub(x, below), e.sub(below, e.mul(e.op('floor', [e.mul(below, 0.5)]), 2))];
    return e.add(below, e.select(e.op('equal', [fraction, 0.5]), odd, e.cast(less(e, 0.5, fraction))));
  },
  // These two forms keep their digits near 0.
  expm1: (e, [x]: One) => e.mul(e.op('tanh', [e.mul(x, 0.5)]), e.add(e.op('exp', [x]), 1)),
  log1p(e, [x]: One) {
    const sum = e.add(x, 1);
    const rounding = e.div(e.sub(e.sub(sum, 1), x), sum);
    return e.sub(e.op('log', [sum]), e.select(less(e, e.op('abs', [x]), 0.5), rounding, 0));
  },
  pow(e, [base, exponent]: Two, _, { shape, dtype }) {
    const power = typed(e.one('Pow', [base, exponent]), shape, dtype);
    if (e.target !== 'webgpu' || dtype === 'int32') return power;
    // WebGPU gives 0 for every power of 0.
    return e.select(
      e.op('equal', [base, 0]),
      e.select(less(e, exponent, 0), Infinity, e.cast(e.op('equal', [exponent, 0]))),
      power,
    );
  },
  floorDiv: (e, [a, b]: Two, _, { shape }) =>
    a.dtype === 'int32' ? divideIntegers(e, a, b, shape) : e.op('floor', [e.div(a, b)]),
  mod(e, [a, b]: Two, _, { shape }) {
    if (a.dtype === 'int32') return e.sub(a, e.mul(divideIntegers(e, a, b, shape), b));
    const rest = typed(e.one('Mod', [a, b], { fmod: 1 }), shape);
    return e.select(less(e, e.mul(rest, e.op('sign', [b])), 0), e.add(rest, b), rest);
  },
  atan2(e, [y, x]: Two, _, { shape }) {
    const [height, width] = [e.op('abs', [y]), e.op('abs', [x])];
    // Two zeros, or two infinities, have no quotient.
    const slope = e.select(e.op('equal', [height, width]), e.cast(less(e, 0, height)), e.div(height, width));
    const acute = typed(e.one('Atan', [slope as Typed]), shape);
    const angle = e.select(less(e, x, 0), e.sub(Math.PI, acute), acute);
    return e.select(less(e, y, 0), e.op('neg', [angle]), angle);
  },
} satisfies Record<string, Lowering>;
