import { sizeOf } from '@x/graph';

/** docs/reference/onnx-keras.md states these. */
export const LIMITS = {
  opset: 26,
  nodes: 200_000,
  /** Of branches, loops and functions inside each other. */
  nesting: 16,
  rank: 8,
  /** Of one tensor, in the file or computed. */
  elements: 2 ** 29,
  /** Of all the file's tensors together. */
  totalElements: 2 ** 31,
  /** How many nodes one call runs, with each turn of a loop counted. */
  steps: 500_000,
  /** What a turn counts for at least, as even an empty one makes tensors. */
  stepsOfATurn: 16,
} as const;

/** Gives the shape, if a tensor may have it. */
export function checkedShape(shape: number[]): number[] {
  if (shape.length > LIMITS.rank)
    throw new RangeError(`a tensor has ${shape.length} axes, and the limit is ${LIMITS.rank}`);
  if (!shape.every((size) => Number.isInteger(size) && size >= 0))
    throw new RangeError(`[${shape.join(', ')}] is no shape`);
  if (sizeOf(shape.map((size) => size || 1)) > LIMITS.elements) {
    throw new RangeError(`the shape [${shape.join(', ')}] is past the limit of ${LIMITS.elements} elements`);
  }
  return shape;
}
