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

export const elementwise = {
  ...{ neg: named('Neg'), abs: named('Abs'), sign: named('Sign'), floor: named('Floor'), ceil: named('Ceil') },
  ...{ round: named('Round'), exp: named('Exp'), expm1: named('Expm1'), log: named('Log'), log1p: named('Log1p') },
  ...{ sqrt: named('Sqrt'), rsqrt: named('Rsqrt'), square: named('Square'), erf: named('Erf'), isNaN: named('IsNan') },
  ...{ sin: named('Sin'), cos: named('Cos'), tan: named('Tan'), asin: named('Asin'), acos: named('Acos') },
  ...{ sinh: named('Sinh'), cosh: named('Cosh'), tanh: named('Tanh'), asinh: named('Asinh'), acosh: named('Acosh') },
  ...{ atan: named('Atan'), atanh: named('Atanh'), atan2: named('Atan2'), sigmoid: named('Sigmoid') },
  ...{
    sub: named('Sub'),
    mul: named('Mul'),
    div: named('RealDiv'),
    floorDiv: named('FloorDiv'),
    mod: named('FloorMod'),
  },
  ...{ pow: named('Pow'), max: named('Maximum'), min: named('Minimum'), select: named('SelectV2') },
  ...{ equal: named('Equal'), less: named('Less'), lessEqual: named('LessEqual'), not: named('LogicalNot') },
  ...{ complex: named('Complex'), real: named('Real'), imag: named('Imag') },
  ...{
    relu: named('Relu'),
    relu6: named('Relu6'),
    elu: named('Elu'),
    selu: named('Selu'),
    softplus: named('Softplus'),
  },
  ...{ relu6Grad: named('Relu6Grad'), eluGrad: named('EluGrad'), seluGrad: named('SeluGrad') },
  softplusGrad: named('SoftplusGrad'),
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
