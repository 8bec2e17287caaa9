import type { Type } from './graph.ts';

/** The size of each axis. */
export type Shape = readonly number[];

/** How many elements a value of this shape has. */
export const sizeOf = (shape: Shape): number => shape.reduce((product, length) => product * length, 1);

/** Whether two shapes have the same axes. */
export const sameShape = (a: Shape, b: Shape): boolean => a.length === b.length && a.every((size, i) => size === b[i]);

export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

export const describeType = ({ dtype, shape }: Type): string => `${dtype}[${shape.join(',')}]`;

/** The shape that these broadcast to, by NumPy's rule. */
export function broadcastShapes(...shapes: Shape[]): Shape {
  return shapes.reduce((a, b) => {
    if (b.length === 0 || sameShape(a, b)) return a;
    const rank = Math.max(a.length, b.length);
    return range(rank).map((axis) => {
      const [left, right] = [a[axis - rank + a.length] ?? 1, b[axis - rank + b.length] ?? 1];
      if (left !== right && left !== 1 && right !== 1) throw new RangeError(`[${a}] and [${b}] do not broadcast`);
      return left === 1 ? right : left;
    });
  });
}
