import { sizeOf, type Type } from '@x/graph';
import { inMemory, type Planned } from '../planning/schedule.ts';
import { list, type Word } from '../planning/steps.ts';
import { axesOf, broadcasted, denseView, narrowed, reshaped, swapped, type View } from '../planning/views.ts';
import { isFloat, type Lowering, type Planner, type Three, type Two } from './lowering.ts';

export const PRODUCTS_IN_A_CYCLE = 20;
/** LIBXSMM reaches all of a tile by offsets of 32 bits. */
const MAX_STRIDE = 2 ** 20;
/** A lane that takes a part of the depth has a result of its own to write, which pays from this depth on. */
const MIN_DEPTH = 128;
/** With so many rows each, lanes keep the rows that they had in the loop before, and will have in the loop after. */
const MIN_ROWS = 96;

/** The stride of a matrix's rows or, if it is transposed, of its columns. */
function layoutOf({ shape, strides }: View): [stride: number, isTransposed: number] | undefined {
  const [rows, columns, down, across] = [...shape.slice(-2), ...strides.slice(-2)] as [number, number, number, number];
  if ((across === 1 || columns === 1) && (rows === 1 || (down >= columns && down <= MAX_STRIDE)))
    return [rows === 1 ? columns : down, 0];
  return (down === 1 || rows === 1) && across >= rows && across <= MAX_STRIDE ? [across, 1] : undefined;
}

function factor({ schedule }: Planner, x: Planned, isTransposed: boolean): View {
  const orient = (view: View): View => (isTransposed ? swapped(view) : view);
  const view = orient(schedule.view(x));
  return layoutOf(view) ? view : orient(schedule.dense(x));
}

function operand(view: View): Word[] {
  const batch = axesOf({ shape: view.shape.slice(0, -2), strides: view.strides });
  return [view, ...layoutOf(view)!, ...list(batch)];
}

/** Adds up the parts of a result, along the first axis, in the loop that reads it. */
export function sumOfParts(p: Planner, parts: View): Planned {
  return p
    .apply('unstack', [inMemory('float32', parts)], { axis: 0 })
    .reduce((sum, part) => p.add(sum, part)) as Planned;
}

function multiply(p: Planner, a: View, b: View, { shape }: Type, bias?: Planned): Planned | undefined {
  const [rows, columns, depth] = [shape.at(-2)!, shape.at(-1)!, a.shape.at(-1)!];
  if (Math.max(columns, ...[a, b].map((view) => layoutOf(view)?.[0] ?? Infinity)) > MAX_STRIDE) return undefined;
  const batch = shape.slice(0, -2);
  const count = sizeOf(batch);
  const lanes = p.schedule.lanesFor((sizeOf(shape) * depth) / PRODUCTS_IN_A_CYCLE);

  if (count === 1 && lanes > 1 && depth >= Math.max(rows, columns, lanes * MIN_DEPTH) && depth % lanes === 0) {
    const left = swapped(reshaped(swapped(a), [lanes, depth / lanes, rows])!);
    const right = reshaped(b, [lanes, depth / lanes, columns])!;
    const parts = multiply(p, left, right, { dtype: 'float32', shape: [lanes, rows, columns] })!;
    const sum = sumOfParts(p, p.schedule.view(parts));
    return p.reshape(bias ? p.add(sum, bias) : sum, shape) as Planned;
  }

  const c = denseView(shape);
  const [left, right] = [a, b].map((view) => broadcasted(view, [...batch, ...view.shape.slice(-2)])) as [View, View];
  const biases = bias ? [p.schedule.dense(bias)] : [];
  const share = (first: number, end: number, x: View, y: View, z: View, own = biases): Word[] => [
    ...[first, end, ...z.shape.slice(-2), depth],
    ...[...operand(x), ...operand(y), z, columns, 0, ...list([[count, rows * columns]])],
    ...list(own),
  ];
  const last = shape.length - 1;
  const [size, unit] =
    count >= lanes ? [count, 1] : rows >= Math.min(columns, lanes * MIN_ROWS) ? [rows, 1] : [columns, 16];
  const edge = (lane: number): number => Math.min(size, Math.ceil((size * lane) / lanes / unit) * unit);
  const shares = [...Array(lanes).keys()].flatMap((lane) => {
    const [start, length] = [edge(lane), edge(lane + 1) - edge(lane)];
    const part = (view: View, axis: number): View => narrowed(view, axis, start, length);
    if (length === 0) return [];
    if (count >= lanes) return [share(start, start + length, left, right, c)];
    if (unit === 1) return [share(0, count, part(left, last - 1), right, part(c, last - 1))];
    return [
      share(
        0,
        count,
        left,
        part(right, last),
        part(c, last),
        biases.map((view) => part(view, 0)),
      ),
    ];
  });
  p.schedule.add({ words: ['matMul', ...list(shares)] });
  return inMemory('float32', c);
}

export const products = {
  matMul: (p, [a, b]: Two, { transposeA, transposeB }: Record<'transposeA' | 'transposeB', boolean>, type: Type) =>
    isFloat(a) ? multiply(p, factor(p, a, transposeA), factor(p, b, transposeB), type) : undefined,
  linear: (p, [x, kernel, bias]: Three, _, type: Type) =>
    isFloat(x) && x.shape.length === 2 && kernel.shape.length === 2 && bias.shape.join() === String(type.shape[1])
      ? multiply(p, factor(p, x, false), factor(p, kernel, false), type, bias)
      : undefined,
} satisfies Record<string, Lowering>;
