import { sizeOf, type Shape, type Type } from '@x/graph';

/** The kernels count elements in 32 bits. */
const MAX_SIZE = 2 ** 31 - 1;

export type ElementType = 'float32' | 'int32' | 'bfloat16' | 'float16';

export const bytesOf = (type: ElementType): number => (type === 'float32' || type === 'int32' ? 4 : 2);

/** A boolean is kept as an integer, and a complex number as two floats. */
export const elementTypeOf = ({ dtype }: Type): ElementType =>
  dtype === 'int32' || dtype === 'bool' ? 'int32' : 'float32';
export const shapeInMemory = ({ dtype, shape }: Type): Shape => (dtype === 'complex64' ? [...shape, 2] : shape);

export function sizeInMemory(type: Type): number {
  const size = sizeOf(shapeInMemory(type));
  if (size > MAX_SIZE) throw new RangeError(`A tensor may have ${MAX_SIZE} elements, not ${size}.`);
  return size;
}

/** A buffer is a contiguous block of elements, which the planner later gives an address. */
export class Buffer {
  readonly type: ElementType;
  readonly size: number;
  /** This is the index of the base pointer that `offset` counts from. It is undefined until the buffer is placed. */
  base: number | undefined;
  /** The offset counts bytes from the base. */
  offset = 0;

  constructor(type: ElementType, size: number, base?: number) {
    this.type = type;
    this.size = size;
    this.base = base;
  }
}

/**
 * A view reads a buffer with an offset and strides, so transposing, slicing, reversing and broadcasting copy nothing.
 */
export interface View {
  readonly buffer: Buffer;
  readonly offset: number;
  readonly shape: Shape;
  readonly strides: Shape;
}

export interface Axis {
  size: number;
  stride: number;
}

function denseStrides(shape: Shape): number[] {
  const strides = shape.map(() => 1);
  for (let axis = shape.length - 1; axis > 0; axis--) strides[axis - 1] = strides[axis]! * shape[axis]!;
  return strides;
}

/** A dense view is row-major and has no gaps. */
export function denseView(shape: Shape, buffer: Buffer, offset = 0): View {
  return { buffer, offset, shape, strides: denseStrides(shape) };
}

/** A dense view of a new buffer. */
export const newView = (type: Type): View =>
  denseView(shapeInMemory(type), new Buffer(elementTypeOf(type), sizeInMemory(type)));

export const newFloats = (shape: Shape): View => newView({ dtype: 'float32', shape });

export const isNarrow = ({ buffer }: View): boolean => bytesOf(buffer.type) < 4;

/** Returns a view's axes from `first` up to `end`, with contiguous axes merged and axes of size 1 dropped. */
export function axesOf({ shape, strides }: View, first = 0, end = shape.length): Axis[] {
  const axes: Axis[] = [];
  for (let axis = first; axis < end; axis++) {
    const size = shape[axis]!;
    const stride = strides[axis]!;
    const outer = axes.at(-1);
    if (size === 1) continue;
    if (outer?.stride === size * stride) axes[axes.length - 1] = { size: outer.size * size, stride };
    else axes.push({ size, stride });
  }
  return axes;
}

export function isDense(view: View): boolean {
  const axes = axesOf(view);
  return axes.length === 0 || (axes.length === 1 && axes[0]!.stride === 1);
}

export const isWholeBuffer = (view: View): boolean => isDense(view) && sizeOf(view.shape) === view.buffer.size;

/** Returns a view of the same elements in another shape, or undefined if the strides would need a copy. */
export function reshaped(view: View, shape: Shape): View | undefined {
  const axes = axesOf(view);
  const strides = shape.map(() => 0);
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    if (shape[axis] === 1) continue;
    const { size, stride } = axes.pop()!;
    if (size % shape[axis]! !== 0) return undefined;
    strides[axis] = stride;
    if (size > shape[axis]!) axes.push({ size: size / shape[axis]!, stride: stride * shape[axis]! });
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

/** Slices one axis to `size` elements, from `start` on. The step may be negative. */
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

/** Swaps the last two axes, which transposes each matrix of a batch. */
export function swapped(view: View): View {
  const rank = view.shape.length;
  return transposed(view, [...view.shape.keys()].toSpliced(-2, 2, rank - 1, rank - 2));
}

export const megabytes = (bytes: number): string => `${Math.ceil(bytes / 2 ** 20)} MiB`;
