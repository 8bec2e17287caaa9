import { sameShape } from '@x/graph';
import { Code } from '../library/signatures.ts';
import {
  named,
  type Emit,
  type Lowering,
  type One,
  type Tensor,
  type Three,
  type Two,
  type Typed,
} from './lowering.ts';

const bitwise = (forFlags: string, forIntegers: string) => (e: Emit, inputs: Two) =>
  e.one(inputs[0].dtype === 'bool' ? forFlags : forIntegers, inputs);

const outputFirst = (op: string) => (e: Emit, inputs: Two) => e.one(op, inputs.toReversed());

const isBias = (x: Typed, bias: Typed): boolean =>
  x.dtype === 'float32' && x.shape.length >= 2 && x.shape.length <= 5 && sameShape(bias.shape, x.shape.slice(-1));

/** The ops that TensorFlow has under the same name, but for its first letter. */
const SAME = [
  ...([
    'neg',
    'abs',
    'sign',
    'floor',
    'ceil',
    'round',
    'exp',
    'expm1',
    'log',
    'log1p',
    'sqrt',
    'rsqrt',
    'square',
    'erf',
  ] as const),
  ...([
    'sin',
    'cos',
    'tan',
    'asin',
    'acos',
    'atan',
    'atan2',
    'sinh',
    'cosh',
    'tanh',
    'asinh',
    'acosh',
    'atanh',
  ] as const),
  ...(['sub', 'mul', 'floorDiv', 'pow', 'equal', 'less', 'lessEqual', 'complex', 'real', 'imag'] as const),
  ...([
    'sigmoid',
    'relu',
    'relu6',
    'elu',
    'selu',
    'softplus',
    'relu6Grad',
    'eluGrad',
    'seluGrad',
    'softplusGrad',
  ] as const),
];

const same = Object.fromEntries(SAME.map((op) => [op, named(op[0]!.toUpperCase() + op.slice(1))]));

export const elementwise = {
  ...(same as Record<(typeof SAME)[number], ReturnType<typeof named>>),
  div: named('RealDiv'),
  mod: named('FloorMod'),
  max: named('Maximum'),
  min: named('Minimum'),
  not: named('LogicalNot'),
  isNaN: named('IsNan'),
  select: named('SelectV2'),
  tanhGrad: outputFirst('TanhGrad'),
  sigmoidGrad: outputFirst('SigmoidGrad'),
  sqrtGrad: outputFirst('SqrtGrad'),
  rsqrtGrad: outputFirst('RsqrtGrad'),
  // TensorFlow's ReluGrad is not vectorized, and takes twice as long as the definition's two ops.
  reluGrad: (e, [dy, y]: Two) => e.one('Mul', [dy, e.one('Sign', [y])]),
  add: (e, inputs: Two) => e.one(isBias(...inputs) ? 'BiasAdd' : 'AddV2', inputs),
  and: bitwise('LogicalAnd', 'BitwiseAnd'),
  or: bitwise('LogicalOr', 'BitwiseOr'),
  xor: bitwise('NotEqual', 'BitwiseXor'),
  cast: (e, inputs: One, _, { dtype }) => e.one('Cast', inputs, { DstT: Code[dtype] }),
  mulHigh(e, inputs: Two) {
    const widen = (x: Tensor): Tensor =>
      e.one('Cast', [e.one('Bitcast', [x], { type: Code.uint32 })], { DstT: Code.int64 });
    const high = e.one('RightShift', [e.one('Mul', inputs.map(widen)), widen(e.ints(32))]);
    return e.one('Cast', [high], { DstT: Code.int32 });
  },
  clip: (e, [x, low, high]: Three) => e.one('Maximum', [e.one('Minimum', [x, high]), low]),
} satisfies Record<string, Lowering>;
