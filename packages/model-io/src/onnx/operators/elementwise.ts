import * as tf from '@tensorflow/tfjs';
import { broadcastShapes } from '@x/graph/internal';
import { gelu } from '@x/tfjs-patches/internal';
import { checkedShape } from '../core/limits.ts';
import { dtypeOf, narrowRange } from '../core/types.ts';
import { commonAxes, Value } from '../core/value.ts';
import { elementType, int, need, oneOf, operator, required, type Operator } from './operator.ts';

type T = tf.Tensor;

/** Applies a function of single elements to values that broadcast, in whatever order their axes are stored. */
function each(values: Value[], compute: (...tensors: T[]) => T): Value {
  checkedShape([...broadcastShapes(...values.map(({ shape }) => shape))]);
  const axes = commonAxes(values);
  return new Value(compute(...values.map((value) => (value.rank === 0 ? value.stored : value.laidOut(axes)))), axes);
}

/** Gives a value one of ONNX's types. Integers of under 32 bits wrap around. */
function typed(value: Value, fileType: number | undefined): Value {
  const [lowest, count] = (value.stored.dtype === 'int32' && narrowRange(fileType)) || [];
  const wrapped = count
    ? value.like(tf.add(tf.mod(tf.sub(value.stored, int(lowest!)), int(count)), int(lowest!)))
    : value;
  return Object.assign(wrapped, { fileType });
}

const cast = (x: Value, dtype: tf.DataType, fileType: number | undefined): Value =>
  typed(x.like(x.stored.dtype === dtype ? x.stored : tf.cast(x.stored, dtype)), fileType);

const unary = (compute: (x: T) => T): Operator => operator(1, {}, ([x]) => x.like(compute(x.stored)));
const binary = (compute: (a: T, b: T) => T): Operator =>
  operator(2, {}, ([a, b]) => typed(each([a, b], compute), a.fileType), { since: 7 });
const folded = (compute: (a: T, b: T) => T): Operator =>
  operator([1, Infinity], {}, (values: Value[]) =>
    each(values, (...tensors) => tensors.reduce((a, b) => compute(a, b))),
  );

/** Integers are cut towards zero. */
const divide = (a: T, b: T): T =>
  a.dtype === 'float32' ? tf.div(a, b) : tf.mul(tf.floorDiv(tf.abs(a), tf.abs(b)), tf.mul(tf.sign(a), tf.sign(b)));

function power(base: Value, exponent: Value): Value {
  const { dtype } = base.stored;
  const only = exponent.literal?.length === 1 && exponent.rank <= base.rank ? exponent.literal[0] : undefined;
  // A general power and its gradient take ten times as long.
  if (only === 2) return base.like(tf.mul(base.stored, base.stored));
  if (only === 3) return base.like(tf.mul(tf.mul(base.stored, base.stored), base.stored));
  if (dtype === exponent.stored.dtype) return each([base, exponent], tf.pow);
  return each([base, exponent], (a, b) => tf.cast(tf.pow(tf.cast(a, 'float32'), tf.cast(b, 'float32')), dtype));
}

/** As `relu6`, its gradient is one kernel, and is 0 at both corners, as PyTorch's is. */
const hardSigmoid = (x: T, alpha: number, beta: number): T =>
  tf.mul(tf.relu6(tf.add(alpha === Math.fround(1 / 6) ? x : tf.mul(x, 6 * alpha), 6 * beta)), 1 / 6);

const tanhGelu = (x: T): T =>
  tf.mul(
    x,
    tf.sigmoid(tf.mul(x, tf.add(tf.mul(tf.square(x), 0.044715 * Math.sqrt(8 / Math.PI)), Math.sqrt(8 / Math.PI)))),
  );

/** The branch that is not taken must not overflow, or its gradient would be NaN. */
const elu = (x: T, alpha: number, width = 1): T =>
  alpha === 1 && width === 1
    ? tf.elu(x)
    : tf.where(tf.greater(x, 0), x, tf.mul(tf.expm1(tf.div(tf.minimum(x, 0), width)), alpha));

/** PyTorch's exporters also use these on booleans. */
const bitwise = (compute: (a: T, b: T) => T): Operator =>
  binary((a, b) => {
    need(a.dtype === 'bool', 'it takes booleans');
    return compute(a, b);
  });

export const elementwise: Record<string, Operator> = {
  Abs: unary(tf.abs),
  Neg: unary(tf.neg),
  Sign: unary(tf.sign),
  Ceil: unary(tf.ceil),
  Floor: unary(tf.floor),
  Round: unary(tf.round),
  Exp: unary(tf.exp),
  Log: unary(tf.log),
  Sqrt: unary(tf.sqrt),
  Erf: unary(tf.erf),
  Sin: unary(tf.sin),
  Cos: unary(tf.cos),
  Tan: unary(tf.tan),
  Asin: unary(tf.asin),
  Acos: unary(tf.acos),
  Atan: unary(tf.atan),
  Sinh: unary(tf.sinh),
  Cosh: unary(tf.cosh),
  Tanh: unary(tf.tanh),
  Asinh: unary(tf.asinh),
  Acosh: unary(tf.acosh),
  Atanh: unary(tf.atanh),
  Reciprocal: unary(tf.reciprocal),
  Not: unary(tf.logicalNot),
  IsNaN: unary(tf.isNaN),
  IsInf: operator(1, { detect_negative: 1, detect_positive: 1 }, ([x], { detect_negative, detect_positive }) =>
    x.like(
      tf.logicalOr(
        tf.equal(x.stored, detect_negative ? -Infinity : NaN),
        tf.equal(x.stored, detect_positive ? Infinity : NaN),
      ),
    ),
  ),

  Add: binary(tf.add),
  Sub: binary(tf.sub),
  Mul: binary(tf.mul),
  Div: binary(divide),
  Pow: operator(2, {}, ([base, exponent]) => power(base, exponent)),
  Mod: operator(2, { fmod: 0 }, ([a, b], { fmod }) =>
    each([a, b], fmod ? (x, y) => tf.mul(tf.mod(tf.abs(x), tf.abs(y)), tf.sign(x)) : tf.mod),
  ),
  Max: folded(tf.maximum),
  Min: folded(tf.minimum),
  Sum: folded(tf.add),
  Mean: operator([1, Infinity], {}, (values: Value[]) =>
    each(values, (...terms) =>
      tf.div(
        terms.reduce((a, b) => tf.add(a, b)),
        terms.length,
      ),
    ),
  ),
  Equal: binary(tf.equal),
  Less: binary(tf.less),
  LessOrEqual: binary(tf.lessEqual),
  Greater: binary(tf.greater),
  GreaterOrEqual: binary(tf.greaterEqual),
  And: bitwise(tf.logicalAnd),
  Or: bitwise(tf.logicalOr),
  Xor: bitwise(tf.notEqual),
  Where: operator(3, {}, ([condition, a, b]) =>
    Object.assign(each([condition, a, b], tf.where), { fileType: a.fileType }),
  ),
  Clip: operator([1, 3], {}, ([x, low, high]: [Value, Value?, Value?]) => {
    if (x.stored.dtype === 'float32' && low?.literal?.[0] === 0 && high?.literal?.[0] === 6)
      return x.like(tf.relu6(x.stored));
    const raised = low ? each([x, low], tf.maximum) : x;
    return high ? each([raised, high], tf.minimum) : raised;
  }),

  // Saturation and rounding concern only floats of 8 bits, which are refused.
  Cast: operator(
    1,
    { to: required(elementType), saturate: 1, round_mode: oneOf('up', 'down', 'nearest') },
    ([x], { to }) => cast(x, dtypeOf(to)!, to),
  ),
  CastLike: operator(2, { saturate: 1, round_mode: oneOf('up', 'down', 'nearest') }, ([x, like]) =>
    cast(x, like.stored.dtype, like.fileType),
  ),

  Relu: unary(tf.relu),
  Sigmoid: unary(tf.sigmoid),
  Softplus: unary(tf.softplus),
  Softsign: unary((x) => tf.div(x, tf.add(tf.abs(x), 1))),
  Mish: unary((x) => tf.mul(x, tf.tanh(tf.softplus(x)))),
  HardSwish: unary((x) => tf.mul(x, hardSigmoid(x, Math.fround(1 / 6), 0.5))),
  HardSigmoid: operator(1, { alpha: 0.2, beta: 0.5 }, ([x], { alpha, beta }) =>
    x.like(hardSigmoid(x.stored, alpha, beta)),
  ),
  Swish: operator(1, { alpha: 1 }, ([x], { alpha }) =>
    x.like(tf.mul(x.stored, tf.sigmoid(alpha === 1 ? x.stored : tf.mul(x.stored, alpha)))),
  ),
  Gelu: operator(1, { approximate: oneOf('none', 'tanh') }, ([x], { approximate }) =>
    x.like((approximate === 'tanh' ? tanhGelu : gelu)(x.stored)),
  ),
  LeakyRelu: operator(1, { alpha: 0.01 }, ([x], { alpha }) => x.like(tf.leakyRelu(x.stored, alpha))),
  PRelu: binary(tf.prelu),
  Elu: operator(1, { alpha: 1 }, ([x], { alpha }) => x.like(elu(x.stored, alpha))),
  Celu: operator(1, { alpha: 1 }, ([x], { alpha }) => x.like(elu(x.stored, alpha, alpha))),
  Selu: operator(1, { alpha: 1.6732632423543772, gamma: 1.0507009873554805 }, ([x], { alpha, gamma }) =>
    x.like(tf.mul(elu(x.stored, alpha), gamma)),
  ),
  ThresholdedRelu: operator(1, { alpha: 1 }, ([x], { alpha }) =>
    x.like(tf.where(tf.greater(x.stored, alpha), x.stored, 0)),
  ),
};
