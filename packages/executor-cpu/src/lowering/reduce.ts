import { sizeOf, type Shape, type Type } from '@x/graph';
import { newView } from '../memory/views.ts';
import { inMemory, type Planned } from '../planning/schedule.ts';
import { along, isEmpty, isFloat, type Lowering, type One, type Planner } from './lowering.ts';

type Kind = 'sum' | 'prod' | 'max' | 'min';

/** A loop sums columns only in rows up to this long, so that a block or two still fit the cache. */
const MAX_COLUMNS = 16384;
/** A sum over at most this many slices becomes elementwise additions, which fuse into the loop that reads the sum. */
const MAX_SLICES = 8;

const NEUTRAL = {
  float32: { sum: 0, prod: 1, max: -Infinity, min: Infinity },
  int32: { sum: 0, prod: 1, max: -(2 ** 31), min: 2 ** 31 - 1 },
};

export const sumOfSlices = (p: Planner, x: Planned, axis: number): Planned =>
  p.apply('unstack', [x], { axis }).reduce((sum, slice) => p.add(sum, slice)) as Planned;

function reduce(p: Planner, [x]: One, { kind, axes }: { kind: Kind; axes: Shape }, type: Type): Planned {
  if (isEmpty(x)) return p.fill(type.shape, NEUTRAL[x.dtype as 'float32'][kind], x.dtype) as Planned;
  const reduced = axes.filter((axis) => x.shape[axis]! > 1).sort((a, b) => a - b);
  if (reduced.length === 0) return x;
  const length = sizeOf(x.shape) / sizeOf(type.shape);
  const kept = [...x.shape.keys()].filter((axis) => !reduced.includes(axis));
  const asRows = (): Planned => p.transpose(x, [...kept, ...reduced]) as Planned;
  if (!isFloat(x) || kind === 'prod') {
    const rows = p.reshape(asRows(), [sizeOf(type.shape), length]);
    const running = p.op('cumulate', [rows], { kind, axis: 1, exclusive: false, reverse: false });
    return p.reshape(p.narrow(running, 1, length - 1, 1), type.shape) as Planned;
  }
  if (kind === 'min') return p.op('neg', [p.reduce('max', p.op('neg', [x]), axes)]) as Planned;

  const outer = sizeOf(x.shape.slice(0, reduced[0]));
  const inner = sizeOf(x.shape.slice(reduced.at(-1)! + 1));
  const areNeighbours = outer * length * inner === sizeOf(x.shape);
  if (kind === 'sum' && areNeighbours) {
    if (outer === 1 && inner <= MAX_COLUMNS) return p.schedule.sumColumns(x, type);
    if (inner > 1 && reduced.length === 1 && length <= MAX_SLICES)
      return p.reshape(sumOfSlices(p, x, reduced[0]!), type.shape) as Planned;
    if (inner > 1)
      return p.reshape(p.matMul(p.fill([1, length], 1), p.reshape(x, [outer, length, inner])), type.shape) as Planned;
  }
  const rows = areNeighbours && inner === 1 ? x : asRows();
  return p.schedule.reduceRows(kind === 'sum' ? 'rowSum' : 'rowMax', rows, length, type);
}

/** The ops that combine the elements along some axes. */
export const reductions = {
  reduce,
  cumulate(p, [x]: One, { axis, ...order }: { kind: Kind; axis: number; exclusive: boolean; reverse: boolean }) {
    const y = newView(x);
    p.schedule.add('Cumulate', { along: along(p, x, axis, 4 * y.buffer.size), ...order, x: p.schedule.dense(x), y });
    return inMemory(x.dtype, y);
  },
  argMax(p, [x]: One, { axis }: { axis: number }, type: Type) {
    const places = newView(type);
    p.schedule.add('ArgMax', { along: along(p, x, axis, sizeOf(x.shape)), x: p.schedule.dense(x), places });
    return inMemory('int32', places);
  },
  topK(p, [x]: One, { k }: { k: number }, ...types: Type[]) {
    const [values, places] = [newView(types[0]!), newView(types[1]!)];
    const rows = along(p, x, x.shape.length - 1, 4 * sizeOf(x.shape));
    p.schedule.add('TopK', { along: rows, k, x: p.schedule.dense(x), values, places });
    return [inMemory(x.dtype, values), inMemory('int32', places)];
  },
} satisfies Record<string, Lowering>;
