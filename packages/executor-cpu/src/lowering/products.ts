import { sizeOf, type Shape, type Type } from '@x/graph';
import { LIMITS } from '../instructions/description.ts';
import type { Fields } from '../instructions/types.ts';
import { axesOf, broadcasted, denseView, isNarrow, newFloats, newView, swapped, type View } from '../memory/views.ts';
import { inMemory, type Planned } from '../planning/schedule.ts';
import { roundUp, scratchFor } from '../planning/steps.ts';
import { isEmpty, isFloat, type Lowering, type Planner, type Three, type Two } from './lowering.ts';
import { sumOfSlices } from './reduce.ts';

export const PRODUCTS_IN_A_CYCLE = 20;
/**
 * Splitting the depth (the summed axis) costs each thread a partial result, so each part must be at least this long.
 */
const MIN_DEPTH = 128;
/** The logits of this many classes are computed at a time, for all rows. */
const CLASSES_IN_A_BLOCK = 256;

type Matrices = Fields<'Matrices'>;
type Sizes = Record<'count' | 'rows' | 'columns' | 'depth', number>;
type Parts = Record<'batchParts' | 'rowParts' | 'columnParts' | 'depthParts', number>;

/** Reads a view as a batch of matrices. The row axes start at `firstRow`, and the column axes at `firstColumn`. */
export function matrices(view: View, firstRow = view.shape.length - 2, firstColumn = firstRow + 1): Matrices {
  const [batch, rows] = [axesOf(view, 0, firstRow), axesOf(view, firstRow, firstColumn)];
  return { start: view, batch, rows, columns: axesOf(view, firstColumn) };
}

const countOf = (axes: Matrices['rows']): number => axes.reduce((product, { size }) => product * size, 1);
const divisorsOf = (count: number): number[] =>
  Array.from({ length: count }, (_, i) => i + 1).filter((divisor) => count % divisor === 0);

/** Splits a product among the threads, so that each thread's estimated memory traffic and arithmetic are least. */
function partsFor({ count, rows, columns, depth }: Sizes, threads: number, maySplitDepth: boolean): Parts {
  const batchParts = Math.min(count, threads);
  const left = Math.floor(threads / batchParts);
  let best = { cost: Infinity, batchParts, rowParts: 1, columnParts: 1, depthParts: 1 };
  for (const depthParts of divisorsOf(left)) {
    if (depthParts > 1 && !(maySplitDepth && count === 1 && rows > 4 && depth >= depthParts * MIN_DEPTH)) continue;
    for (const rowParts of divisorsOf(left / depthParts)) {
      const columnParts = left / depthParts / rowParts;
      const [m, n, k] = [Math.ceil(rows / rowParts), roundUp(columns / columnParts, 16), depth / depthParts];
      // Loops give each thread whole rows, so a split by columns makes a thread fetch data from another core's cache.
      const fetching = columnParts > 1 ? 2 : 1;
      const moves = m * k * fetching + 2 * k * n + m * n * (depthParts > 1 ? 5 : fetching);
      const cost = moves + (m * n * k) / PRODUCTS_IN_A_CYCLE;
      if (cost < best.cost) best = { cost, batchParts, rowParts, columnParts, depthParts };
    }
  }
  return best;
}

function sizesOf(a: Matrices, b: Matrices, count: number): Sizes {
  return { count, rows: countOf(a.rows), columns: countOf(b.columns), depth: countOf(a.columns) };
}

const threadsOf = (p: Planner, sizes: Sizes): number =>
  p.schedule.threadsFor((sizes.count * Math.max(sizes.rows, 8) * sizes.columns * sizes.depth) / PRODUCTS_IN_A_CYCLE);

/**
 * Rounding to bfloat16 takes a pass over each factor, which pays only in a large product. Thin products, such as sums
 * and Winograd's filter transforms, stay in float32.
 */
const rounds = ({ machine }: Planner, { rows, columns, depth }: Sizes): boolean =>
  machine.roundsFactors && Math.min(rows, columns, depth) >= 32;

const NEEDS = { scratch: LIMITS.PRODUCT_SCRATCH };

/** Writes a · b into c, whose columns are contiguous. */
export function multiplyInto(p: Planner, a: Matrices, b: Matrices, c: Matrices): void {
  const sizes = sizesOf(a, b, countOf(c.batch));
  const parts = partsFor(sizes, threadsOf(p, sizes), false);
  p.schedule.add('MatMul', { ...sizes, ...parts, a, b, c, addend: undefined, roundsFactors: rounds(p, sizes) }, NEEDS);
}

/**
 * Computes a · b into a new value of `shape`, which `asMatrices` maps to the product's rows and columns. Threads may
 * split the depth, and their partial results are then added up.
 */
export function multiplyInParts(
  p: Planner,
  a: Matrices,
  b: Matrices,
  shape: Shape,
  asMatrices: (c: View) => Matrices,
  addend?: Matrices,
): Planned {
  const sizes = sizesOf(a, b, countOf(a.batch));
  const parts = partsFor(sizes, threadsOf(p, sizes), true);
  const results = newFloats([parts.depthParts, ...shape]);
  p.schedule.add(
    'MatMul',
    {
      ...sizes,
      ...parts,
      a,
      b,
      c: asMatrices(denseView(shape, results.buffer)),
      addend,
      roundsFactors: rounds(p, sizes),
    },
    NEEDS,
  );
  return sumOfSlices(p, inMemory('float32', results), 0);
}

/** Computes a · b, and adds the bias to each row. The result is dense, as `[batch, rows, columns]`. */
export function multiply(p: Planner, a: Matrices, b: Matrices, { shape }: Type, bias?: Planned): Planned {
  const { count, rows, columns } = sizesOf(a, b, countOf(a.batch));
  const addend = bias && matrices(broadcasted(p.schedule.dense(bias), [rows, columns]));
  return multiplyInParts(p, a, b, shape, ({ buffer }) => matrices(denseView([count, rows, columns], buffer)), addend);
}

/**
 * Returns a factor as a view that `MatMul` can read, or else as a copy. A left factor may have any strides, but must
 * have 32-bit elements. A right factor may have 16-bit elements, but needs contiguous rows or columns.
 */
function factor({ schedule }: Planner, x: Planned, isTransposed: boolean, side: 'left' | 'right'): View {
  const view = schedule.view(x);
  const hasRuns = view.strides.slice(-2).includes(1);
  const usable = (side === 'left' ? !isNarrow(view) : hasRuns) ? view : schedule.dense(x);
  return isTransposed ? swapped(usable) : usable;
}

function multiplyIntegers(p: Planner, [a, b]: [View, View], type: Type): Planned {
  const [rows, columns] = type.shape.slice(-2) as [number, number];
  const [left, right] = [a, b].map((view) => p.schedule.dense(inMemory('int32', view)));
  const [c, count] = [newView(type), sizeOf(type.shape.slice(0, -2))];
  p.schedule.add('IntMatMul', { count, rows, columns, depth: a.shape.at(-1)!, a: left!, b: right!, c });
  return inMemory('int32', c);
}

type Transposes = Partial<Record<'transposeA' | 'transposeB', boolean>>;

function matMul(p: Planner, [a, b, bias]: Two | Three, attrs: Transposes, type: Type): Planned {
  if (isEmpty(a)) return p.broadcast(bias ?? p.scalar(0, type.dtype), type.shape) as Planned;
  const factors = [factor(p, a, attrs.transposeA ?? false, 'left'), factor(p, b, attrs.transposeB ?? false, 'right')];
  const [left, right] = factors.map((view) => broadcasted(view, [...type.shape.slice(0, -2), ...view.shape.slice(-2)]));
  if (!isFloat(a)) return multiplyIntegers(p, [left!, right!], type);
  return multiply(p, matrices(left!), matrices(right!), type, bias);
}

export const products = {
  matMul,
  linear(p, inputs: Three, attrs: Transposes, type: Type) {
    const isRow = inputs[2].shape.join() === String(type.shape[1]);
    return isFloat(type) && type.shape.length === 2 && isRow ? matMul(p, inputs, attrs, type) : undefined;
  },
  linearCrossEntropy(p, [x, kernel, labels]: Three, { transposeB }: Transposes, ...types: Type[]) {
    if (isEmpty(x) || isEmpty(kernel)) return undefined;
    const weights = factor(p, kernel, transposeB ?? false, 'right');
    const [rows, width, classes] = [x.shape[0]!, ...(weights.shape as [number, number])];
    const [losses, dx] = types.map(newView) as [View, View?];
    const threads = threadsOf(p, { count: 1, rows, columns: classes, depth: width });
    const block = CLASSES_IN_A_BLOCK;
    const inputs = { x: p.schedule.dense(x), weights: matrices(weights), labels: p.schedule.dense(labels) };
    const scratch = scratchFor(NEEDS.scratch, rows, rows, rows, rows * width, rows * (block + 16), rows * width);
    p.schedule.add(
      'LinearCrossEntropy',
      { threads, rows, width, classes, block, ...inputs, losses, dx, roundsFactors: p.machine.roundsFactors },
      { scratch },
    );
    return (dx ? [losses, dx] : [losses]).map((view) => inMemory('float32', view));
  },
} satisfies Record<string, Lowering>;
