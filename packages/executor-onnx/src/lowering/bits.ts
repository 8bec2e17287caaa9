import { sizeOf, type Shape } from '@x/graph';
import { typed, type Emit, type Lowering, type Tensor, type Two } from './lowering.ts';

// WebGPU has no ops on bits, but its unsigned integers wrap around: a product shifts left, and a quotient right.

const word = (e: Emit, value: number): Tensor => e.literal('uint32', [], [value]);
const times = (e: Emit, x: Tensor, factor: number): Tensor => e.one('Mul', [x, word(e, factor)]);
const over = (e: Emit, x: Tensor, divisor: number): Tensor => e.one('Div', [x, word(e, divisor)]);

const tableOf = (combine: (a: number, b: number) => number): Int32Array =>
  Int32Array.from({ length: 2 ** 16 }, (_, pair) => combine(pair >> 8, pair & 255));
const tables: Partial<Record<'And' | 'Xor', Int32Array>> = {};

/** Looks each pair of bytes up in a table. */
function byteByByte(e: Emit, op: 'And' | 'Xor', inputs: Two, shape: Shape): Tensor {
  const places = (values: number[]): Shape => [values.length, ...shape.map(() => 1)];
  const toTop = [2 ** 24, 2 ** 16, 2 ** 8, 1];
  const [a, b] = inputs.map((x) =>
    over(e, e.one('Mul', [e.convert(x, 'uint32'), e.literal('uint32', places(toTop), toTop)]), 2 ** 24),
  ) as [Tensor, Tensor];
  const table = (tables[op] ??= tableOf(op === 'And' ? (x, y) => x & y : (x, y) => x ^ y));
  const pairs = e.convert(e.one('Add', [times(e, a, 256), b]), 'int32');
  const bytes = typed(e.one('Gather', [e.literal('int32', [table.length], table), pairs]), [4, ...shape], 'int32');
  const shifted = e.mul(bytes, e.constant(toTop.toReversed(), places(toTop), 'int32'));
  return e.reshape(e.reduce('sum', e.reshape(shifted, [4, sizeOf(shape)]), [0]), shape) as Two[0];
}

const bitwise =
  (op: 'And' | 'Xor'): Lowering =>
  (e, inputs: Two, _, { shape }) => {
    if (inputs[0].dtype === 'bool')
      return op === 'Xor' && e.target === 'webgpu' ? e.op('not', [e.op('equal', inputs)]) : e.one(op, inputs);
    return e.target === 'webgpu' ? byteByByte(e, op, inputs, shape) : e.one(`Bitwise${op}`, inputs);
  };

/** Long multiplication in half words, none of whose sums overflows. */
function mulHighByHalves(e: Emit, inputs: Two): Tensor {
  const high = (x: Tensor): Tensor => over(e, x, 2 ** 16);
  const low = (x: Tensor): Tensor => high(times(e, x, 2 ** 16));
  const plus = (a: Tensor, b: Tensor): Tensor => e.one('Add', [a, b]);
  const product = (a: Tensor, b: Tensor): Tensor => e.one('Mul', [a, b]);
  const [a, b] = inputs.map((x) => e.convert(x, 'uint32')) as [Tensor, Tensor];
  const middle = plus(product(high(a), low(b)), high(product(low(a), low(b))));
  const carry = high(plus(product(low(a), high(b)), low(middle)));
  return plus(plus(product(high(a), high(b)), high(middle)), carry);
}

export const bits = {
  and: bitwise('And'),
  xor: bitwise('Xor'),
  mulHigh(e, inputs: Two) {
    if (e.target === 'webgpu') return e.convert(mulHighByHalves(e, inputs), 'int32');
    const wide = inputs.map((x) => e.convert(e.convert(x, 'uint32'), 'int64'));
    const product = e.convert(e.one('Mul', wide), 'uint64');
    return e.convert(e.one('BitShift', [product, e.literal('uint64', [], [32])], { direction: 'RIGHT' }), 'int32');
  },
} satisfies Record<string, Lowering>;
