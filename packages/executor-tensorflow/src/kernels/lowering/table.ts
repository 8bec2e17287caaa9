import { NodeError, sizeOf, type OpName, type Type } from '@x/graph';
import { inMemory, type Planned } from '../planning/schedule.ts';
import type { Step, Word } from '../planning/steps.ts';
import { denseView } from '../planning/views.ts';
import { layout } from './layout.ts';
import { isFloat, type Lowering, type Planner, type Two } from './lowering.ts';
import { products } from './products.ts';
import { reduce } from './reduce.ts';
import { scan } from './scan.ts';
import { windows } from './windows.ts';

/** Runs a kernel that takes its lanes, some sizes, its inputs and its result. */
function run(
  p: Planner,
  name: string,
  sizes: Word[],
  inputs: Planned[],
  type: Type,
  failure?: Step['failure'],
): Planned {
  const [result, views] = [denseView(type.shape), inputs.map((x) => p.schedule.dense(x))];
  p.schedule.add({ words: [name, p.schedule.lanesFor(result.buffer.size / 2), ...sizes, ...views, result], failure });
  return inMemory(type.dtype, result);
}

const outOfRange =
  ({ origin }: Planner, size: number) =>
  (index: number): Error =>
    new NodeError(`The index ${index} is not in [0, ${size}).`, origin);

/** The ops that have a kernel of their own. Those that a loop can apply are listed in kernels/elementwise.h. */
export const lowerings: Partial<Record<OpName, Lowering>> = {
  ...layout,
  ...products,
  ...windows,
  reduce,
  scan,

  crossEntropy: (p, [logits, labels]: Two, _, ...types) => p.schedule.crossEntropy(logits, labels, types),
  check({ schedule, origin }, [x, valid]: Two, { message }: { message: string }) {
    const words = ['check', sizeOf(valid.shape), schedule.dense(valid)];
    schedule.add({ words, failure: () => new NodeError(message, origin) });
    return x;
  },
  gather(p, [x, indices]: Two, { axis, batchDims }: { axis: number; batchDims: number }, type: Type) {
    const [batch, outer, inner] = [[0, batchDims], [batchDims, axis], [axis + 1]].map((ends) =>
      sizeOf(x.shape.slice(...ends)),
    );
    const sizes = [batch!, outer!, x.shape[axis]!, inner!, sizeOf(indices.shape) / batch!];
    return run(p, 'gather', sizes, [x, indices], type, outOfRange(p, x.shape[axis]!));
  },
  scatterAdd(p, [rows, indices]: Two, { size }: { size: number }, type: Type) {
    if (!isFloat(rows)) return undefined;
    const inner = sizeOf(rows.shape.slice(1));
    const count = rows.shape[0]!;
    const failure = outOfRange(p, size);
    if (4 * count > size) return run(p, 'scatterAdd', [size, inner, count], [rows, indices], type, failure);
    const sums = denseView([size + count * inner]);
    const inputs = [rows, indices].map((x) => p.schedule.dense(x));
    p.schedule.add({ words: ['sparseSums', size, inner, count, ...inputs, sums], failure });
    return p.schedule.sparseRows(sums, type);
  },
  randomBits: (p, [key]: Two, _, type: Type) => run(p, 'randomBits', [sizeOf(type.shape)], [key, key], type),
  dropoutMask: (p, inputs: Two, _, type: Type) =>
    sizeOf(inputs[1].shape) === 1 ? run(p, 'dropoutMask', [sizeOf(type.shape)], inputs, type) : undefined,
};
