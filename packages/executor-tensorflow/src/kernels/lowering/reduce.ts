import { sizeOf, type Shape, type Type } from '@x/graph';
import type { Planned } from '../planning/schedule.ts';
import { isFloat, type One, type Planner } from './lowering.ts';

/** A loop keeps a block or two of such a length in the cache. */
const MAX_COLUMNS = 16384;

export function reduce(
  p: Planner,
  [x]: One,
  { kind, axes }: { kind: string; axes: Shape },
  type: Type,
): Planned | undefined {
  const reduced = axes.filter((axis) => x.shape[axis]! > 1).sort((a, b) => a - b);
  if (reduced.length === 0) return x;
  if (!isFloat(x) || kind === 'prod') return undefined;
  if (kind === 'min') return p.op('neg', [p.reduce('max', p.op('neg', [x]), axes)]) as Planned;

  // As `[outer, length, inner]`, if the axes are neighbours.
  const outer = sizeOf(x.shape.slice(0, reduced[0]));
  const inner = sizeOf(x.shape.slice(reduced.at(-1)! + 1));
  const length = sizeOf(x.shape) / sizeOf(type.shape);
  if (outer * length * inner === sizeOf(x.shape)) {
    if (kind === 'sum' && outer === 1 && inner <= MAX_COLUMNS) return p.schedule.sumColumns(x, type);
    if (inner === 1) return p.schedule.reduceRows(kind === 'sum' ? 'rowSum' : 'rowMax', x, length, type);
    if (kind === 'sum') {
      const ones = p.constants.add({ dtype: 'float32', shape: [1, length] }, new Float32Array(length).fill(1));
      return p.reshape(p.matMul(ones, p.reshape(x, [outer, length, inner])), type.shape) as Planned;
    }
  }
  const kept = [...x.shape.keys()].filter((axis) => !reduced.includes(axis));
  const moved = p.transpose(x, [...kept, ...reduced]) as Planned;
  return p.schedule.reduceRows(kind === 'sum' ? 'rowSum' : 'rowMax', moved, length, type);
}
