import { sizeOf, type Shape } from '@x/graph';
import { dropoutThreshold } from '@x/graph/internal';
import { Code } from '../library/signatures.ts';
import type { Emit, Lowering, One, Tensor, Two, Typed } from './lowering.ts';

const PHILOX = 1;

/** TensorFlow's stateless generator is the graph's, once it is given the key as it is and a counter of 0. */
function draw(e: Emit, op: string, key: Tensor, shape: Shape, dtype: number): Tensor {
  const wide = (pairs: Tensor): Tensor => e.one('Bitcast', [pairs], { type: Code.uint64 });
  const inputs = [
    e.ints(shape),
    wide(e.one('Reshape', [key, e.ints([1, 2])])),
    wide(e.ints([0, 0, 0, 0], [2, 2])),
    e.ints(PHILOX),
  ];
  return e.one(op, inputs, { dtype });
}

export const random = {
  randomBits: (e, [key]: One, _, { shape }) => draw(e, 'StatelessRandomUniformFullIntV2', key, shape, Code.int32),
  uniform: (e, [key]: One, _, { shape }) => draw(e, 'StatelessRandomUniformV2', key, shape, Code.float32),
  dropoutMask(e, [key, rate]: Two, _, { shape }) {
    const size = sizeOf(shape);
    const words = e.op('randomBits', [key], { shape: [Math.ceil(size / 2)] }) as Typed;
    const threshold = e.one('Cast', [dropoutThreshold(e, rate) as Typed], { DstT: Code.uint16 });
    let kept = e.one('GreaterEqual', [e.one('Bitcast', [words], { type: Code.uint16 }), threshold]);
    if (size % 2) kept = e.one('Slice', [e.one('Reshape', [kept, e.ints([-1])]), e.ints([0]), e.ints([size])]);
    const mask = e.one('Cast', [e.one('Reshape', [kept, e.ints(shape)])], { DstT: Code.float32 });
    return e.one('Mul', [mask, e.div(1, e.sub(1, rate)) as Typed]);
  },
} satisfies Record<string, Lowering>;
