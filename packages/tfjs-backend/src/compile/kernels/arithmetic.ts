import * as tf from '@tensorflow/tfjs';
import type { Value } from '@x/graph';
import {
  axesOf,
  axisOf,
  type Named,
  type Translation,
  type Translations,
  type Translator,
  type X,
} from './translation.ts';

type AB = Named<'a' | 'b'>;

/** Each of these kernels translates to the graph op of the same name, with a small first letter. */
const SAME = `Abs Acos Acosh Add Asin Asinh Atan Atan2 Atanh Ceil Complex Cos Cosh Elu Equal Erf Exp Expm1 Floor FloorDiv Imag Less
  LessEqual Log Log1p Mod Neg Real Relu Relu6 Round Rsqrt Selu Sigmoid Sign Sin Sinh Softplus Sqrt Square Sub Tan Tanh`;

const as =
  (op: string): Translation =>
  (b, inputs: Named<string>) =>
    b.op(op, Object.values(inputs));

function reduced(b: Translator, y: Value, axes: number[], keepDims: boolean): Value {
  return keepDims
    ? y
    : b.reshape(
        y,
        y.shape.filter((_, axis) => !axes.includes(axis)),
      );
}

const reduction =
  (kind: 'sum' | 'prod' | 'max' | 'min' | 'mean') =>
  (b: Translator, { x }: X, attrs: Partial<tf.SumAttrs & tf.MaxAttrs>): Value => {
    const axes = axesOf(attrs.axis ?? attrs.reductionIndices, x);
    return reduced(
      b,
      kind === 'mean' ? b.mean(b.cast(x), axes) : b.reduce(kind, x, axes),
      axes,
      attrs.keepDims ?? false,
    );
  };

const any = (b: Translator, x: Value, attrs: tf.AnyAttrs): Value =>
  b.cast(reduction('sum')(b, { x: b.cast(x) }, attrs), 'bool');

const running =
  (kind: string): Translation =>
  (b, { x }: X, { axis, exclusive, reverse }: tf.CumsumAttrs) =>
    b.op('cumulate', [x], { kind, axis: axisOf(axis, x), exclusive, reverse });

export const arithmetic: Translations = {
  ...Object.fromEntries(SAME.split(/\s+/).map((name) => [name, as(name[0]!.toLowerCase() + name.slice(1))])),
  ...{ Multiply: as('mul'), RealDiv: as('div'), Maximum: as('max'), Minimum: as('min'), Select: as('select') },
  ...{ LogicalAnd: as('and'), LogicalOr: as('or'), LogicalNot: as('not'), IsNan: as('isNaN'), EluGrad: as('eluGrad') },
  Greater: (b, inputs: AB) => b.op('less', [inputs.b, inputs.a]),
  GreaterEqual: (b, inputs: AB) => b.op('lessEqual', [inputs.b, inputs.a]),
  NotEqual: (b, inputs: AB) => b.op('not', [b.op('equal', [inputs.a, inputs.b])]),
  IsFinite: (b, { x }: X) => b.op('less', [b.op('abs', [b.cast(x)]), Infinity]),
  IsInf: (b, { x }: X) => b.op('equal', [b.op('abs', [b.cast(x)]), Infinity]),
  Pow: (b, inputs: AB) =>
    b.op(
      'pow',
      [inputs.a, inputs.b].map((x) => b.cast(x, tf.upcastType(inputs.a.dtype, inputs.b.dtype) as 'int32')),
    ),
  Reciprocal: (b, { x }: X) => b.div(1, x),
  SquaredDifference: (b, inputs: AB) => b.op('square', [b.sub(inputs.a, inputs.b)]),
  AddN: (b, terms: Value[]) => terms.reduce((sum, term) => b.add(sum, term)),
  Cast: (b, { x }: X, { dtype }: { dtype: 'int32' }) => b.cast(x, dtype),
  ClipByValue: (b, { x }: X, { clipValueMin, clipValueMax }: tf.ClipByValueAttrs) =>
    b.op('clip', [x, b.number(clipValueMin, x.dtype), b.number(clipValueMax, x.dtype)]),
  LeakyRelu: (b, { x }: X, { alpha }: tf.LeakyReluAttrs) => b.op('leakyRelu', [x, b.number(alpha)]),
  Prelu: as('leakyRelu'),
  Step: (b, { x }: X, { alpha }: tf.StepAttrs) =>
    b.select(b.op('isNaN', [x]), x, b.select(b.op('less', [0, x]), 1, b.number(alpha, x.dtype))),
  ComplexAbs: (b, { x }: X) =>
    b.op('sqrt', [b.add(b.op('square', [b.op('real', [x])]), b.op('square', [b.op('imag', [x])]))]),
  FFT: (b, { input }: Named<'input'>) => b.op('fft', [input], { inverse: false }),
  IFFT: (b, { input }: Named<'input'>) => b.op('fft', [input], { inverse: true }),

  Sum: reduction('sum'),
  Prod: reduction('prod'),
  Max: reduction('max'),
  Min: reduction('min'),
  Mean: reduction('mean'),
  Any: (b, { x }: X, attrs: tf.AnyAttrs) => any(b, x, attrs),
  All: (b, { x }: X, attrs: tf.AllAttrs) => b.op('not', [any(b, b.op('not', [x]), attrs)]),
  ArgMax: (b, { x }: X, { axis }: tf.ArgMaxAttrs) =>
    b.op('argMax', [x.dtype === 'bool' ? b.cast(x) : x], { axis: axisOf(axis, x) }),
  ArgMin: (b, { x }: X, { axis }: tf.ArgMinAttrs) =>
    b.op('argMax', [b.op('neg', [x.dtype === 'bool' ? b.cast(x) : x])], { axis: axisOf(axis, x) }),
  Cumsum: running('sum'),
  Cumprod: running('prod'),
  TopK: (b, { x }: X, { k }: tf.TopKAttrs) => b.apply('topK', [x], { k }),
};
