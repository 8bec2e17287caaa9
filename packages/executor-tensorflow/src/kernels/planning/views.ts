import { sizeOf, type Shape } from '@x/graph';

/** The kernels count elements in 32 bits. */
const MAX_SIZE = 2 ** 31 - 1;

/** A stretch of memory. Every element takes four bytes. */
export class Buffer {
  readonly size: number;
  /** Which of a run's bases it is counted from, once that is settled. */
  base: number | undefined;
  offset = 0;

  constructor(size: number, base?: number) {
    if (size > MAX_SIZE) throw new RangeError(`A tensor may have ${MAX_SIZE} elements, not ${size}.`);
    this.size = size;
    this.base = base;
  }
}

/** Where the elements of a value lie. Transposing, slicing, reversing and broadcasting only make another view. */
export interface View {
  readonly buffer: Buffer;
  readonly offset: number;
  readonly shape: Shape;
  readonly strides: Shape;
}

export type Axis = [size: number, stride: number];

function denseStrides(shape: Shape): number[] {
  return shape.map((_, axis) => sizeOf(shape.slice(axis + 1)));
}

/** Row by row, with no gaps. */
export function denseView(shape: Shape, buffer = new Buffer(sizeOf(shape)), offset = 0): View {
  return { buffer, offset, shape, strides: denseStrides(shape) };
}

/** The fewest axes that go through the same elements in the same order. */
export function axesOf({ shape, strides }: Pick<View, 'shape' | 'strides'>): Axis[] {
  const axes: Axis[] = [];
  shape.forEach((size, axis) => {
    const [stride, outer] = [strides[axis]!, axes.at(-1)];
    if (size === 1) return;
    if (outer?.[1] === size * stride) axes[axes.length - 1] = [outer[0] * size, stride];
    else axes.push([size, stride]);
  });
  return axes;
}

export function isDense(view: View): boolean {
  const axes = axesOf(view);
  return axes.length === 0 || (axes.length === 1 && axes[0]![1] === 1);
}

export const isWholeBuffer = (view: View): boolean => isDense(view) && sizeOf(view.shape) === view.buffer.size;

/** Gives nothing if the new shape needs a copy. */
export function reshaped(view: View, shape: Shape): View | undefined {
  const axes = axesOf(view);
  const strides = shape.map(() => 0);
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    if (shape[axis] === 1) continue;
    const [size, stride] = axes.pop()!;
    if (size % shape[axis]! !== 0) return undefined;
    strides[axis] = stride;
    if (size > shape[axis]!) axes.push([size / shape[axis]!, stride * shape[axis]!]);
  }
  return { ...view, shape, strides };
}

export function broadcasted(view: View, shape: Shape): View {
  const added = shape.length - view.shape.length;
  const strides = shape.map((size, axis) => (view.shape[axis - added] === size ? view.strides[axis - added]! : 0));
  return { ...view, shape, strides };
}

export function transposed(view: View, order: Shape): View {
  return { ...view, shape: order.map((axis) => view.shape[axis]!), strides: order.map((axis) => view.strides[axis]!) };
}

/** `size` places along one axis, from `start` on, in steps that may be negative. */
export function narrowed(view: View, axis: number, start: number, size: number, step = 1): View {
  const { buffer, offset, shape, strides } = view;
  const stride = strides[axis]!;
  return {
    buffer,
    offset: offset + start * stride,
    shape: shape.with(axis, size),
    strides: strides.with(axis, stride * step),
  };
}

export function reversed(view: View, axes: Shape): View {
  return axes.reduce((part, axis) => narrowed(part, axis, part.shape[axis]! - 1, part.shape[axis]!, -1), view);
}

export function swapped(view: View): View {
  const rank = view.shape.length;
  return transposed(view, [...view.shape.keys()].toSpliced(-2, 2, rank - 1, rank - 2));
}
