import { sizeOf, type Shape, type Value } from '@x/graph';
import { PHILOX } from '@x/graph/internal';
import { typed, type Emit, type Lowering, type One, type Tensor, type Two, type Typed } from './lowering.ts';
import { sumOf } from './patches.ts';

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
  // WebGPU's reductions add up in floats.
  return sumOf(e, e.apply('unstack', [shifted], { axis: 0 })) as Typed;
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

/** The words of Philox's blocks, in half the passes of the definition, as 64 bits hold a whole product. */
function philoxOnCpu(e: Emit, key: Typed, blocks: number): Value {
  const wide = (x: Value): Tensor => e.convert(e.convert(x as Typed, 'uint32'), 'uint64');
  const long = (value: number): Tensor => e.literal('uint64', [], [value >>> 0]);
  const xor = (a: Tensor, b: Tensor): Tensor => e.one('BitwiseXor', [a, b]);
  const steps = Array.from({ length: PHILOX.rounds }, (_, round) =>
    PHILOX.keySteps.map((step) => Math.imul(step, round)),
  );
  const allKeys = wide(
    e.reshape(e.add(e.constant(steps.flat(), [PHILOX.rounds, 2], 'int32'), key), [2 * PHILOX.rounds]),
  );
  const keys = e.emit('Split', [allKeys], { num_outputs: 2 * PHILOX.rounds }, 2 * PHILOX.rounds);
  // The odd words keep the upper halves of their products, which no later word depends on.
  let [even, odd] = [
    [wide(e.op('iota', [], { size: blocks })), long(0)],
    [long(0), long(0)],
  ];
  for (let round = 0; round < PHILOX.rounds; round++) {
    const products = [1, 0].map((lane) => e.one('Mul', [even[lane]!, long(PHILOX.multipliers[lane]!)]));
    even = products.map((product, lane) => {
      const high = e.one('BitShift', [product, long(32)], { direction: 'RIGHT' });
      return e.one('BitwiseAnd', [xor(xor(high, odd[lane]!), keys[2 * round + lane]!), long(-1)]);
    });
    odd = products;
  }
  const words = [even[0]!, odd[0]!, even[1]!, odd[1]!].map((word) =>
    typed(e.convert(word, 'int32'), [blocks], 'int32'),
  );
  return e.reshape(e.transpose(e.op('stack', words, { axis: 0 })), [4 * blocks]);
}

export const bits = {
  randomBits: (e, [key]: One, _, { shape }) =>
    e.target === 'cpu'
      ? e.reshape(e.narrow(philoxOnCpu(e, key, Math.ceil(sizeOf(shape) / 4)), 0, 0, sizeOf(shape)), shape)
      : undefined,
  and: bitwise('And'),
  xor: bitwise('Xor'),
  mulHigh(e, inputs: Two) {
    if (e.target === 'webgpu') return e.convert(mulHighByHalves(e, inputs), 'int32');
    const wide = inputs.map((x) => e.convert(e.convert(x, 'uint32'), 'int64'));
    const product = e.convert(e.one('Mul', wide), 'uint64');
    return e.convert(e.one('BitShift', [product, e.literal('uint64', [], [32])], { direction: 'RIGHT' }), 'int32');
  },
} satisfies Record<string, Lowering>;
