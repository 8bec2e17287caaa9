import type * as tf from '@tensorflow/tfjs';

export type Size = number | null;

export function axisIn(axis: unknown, rank: number): number {
  if (Number.isInteger(axis) && Math.abs((axis as number) + 0.5) < rank) return ((axis as number) + rank) % rank;
  throw new RangeError(`There is no axis ${JSON.stringify(axis)} in a tensor of rank ${rank}.`);
}

/** Turns `axes` into a list of non-negative axes. Null or undefined means all axes. */
export const axesIn = (axes: unknown, rank: number): number[] =>
  axes == null ? [...Array(rank).keys()] : [axes].flat().map((axis) => axisIn(axis, rank));

export function broadcast(shapes: tf.Shape[]): tf.Shape {
  const rank = Math.max(...shapes.map(({ length }) => length));
  return Array.from({ length: rank }, (_, axis) => {
    const sizes = new Set(
      shapes.map((shape) => shape.at(axis - rank)).filter((size) => size !== undefined && size !== 1),
    );
    const known = [...sizes].filter((size) => size !== null);
    if (known.length > 1) throw new RangeError(`The shapes ${JSON.stringify(shapes)} do not broadcast.`);
    return known[0] ?? (sizes.size > 0 ? null : 1);
  });
}

export const sum = (sizes: Size[]): Size => sizes.reduce((a, b) => (a === null || b === null ? null : a + b), 0);
export const product = (sizes: Size[]): Size => sizes.reduce((a, b) => (a === null || b === null ? null : a * b), 1);
