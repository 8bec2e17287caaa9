import type { DType, Type } from '../core/graph.ts';
import { broadcastShapes, range, sameShape, sizeOf, type Shape } from '../core/shapes.ts';
import { need, type One, type Primitive, type Three, type Two } from './definition.ts';

/** How a window slides over `[batch, ...space, channels]`. With 'same', an odd cell of padding goes at the end. */
export interface Sliding {
  strides: Shape;
  pad: 'valid' | 'same';
}

/** The filter is `[...window, in, out]`. If `depthwise`, each input channel has `out` outputs of its own. */
export interface Convolution extends Sliding {
  depthwise: boolean;
}

/** An average leaves the padding out. A maximum is NaN if its window holds one. */
export interface Pooling extends Sliding {
  kind: 'max' | 'mean';
  window: Shape;
}

const FLOAT: DType[] = ['float32'];
const REAL: DType[] = ['float32', 'int32'];
const NUMBER: DType[] = [...REAL, 'complex64'];
const BITS: DType[] = ['bool', 'int32'];

function typeOf(inputs: Type[], allowed?: DType[]): DType {
  const { dtype } = inputs[0]!;
  need(
    inputs.every((input) => input.dtype === dtype),
    'the inputs must have one type',
  );
  if (allowed && !allowed.includes(dtype)) throw new RangeError(`the type must be ${allowed.join(' or ')}`);
  return dtype;
}

/** An op on each element of `count` inputs, which broadcast. */
function each(count: number, allowed: DType[], result?: DType): (inputs: Type[]) => Type {
  return (inputs) => {
    if (inputs.length !== count) throw new RangeError(`it takes ${count} inputs`);
    const dtype = typeOf(inputs, allowed);
    return { dtype: result ?? dtype, shape: broadcastShapes(...inputs.map(({ shape }) => shape)) };
  };
}

const like = ({ dtype }: Type, shape: Shape): Type => ({ dtype, shape });

function checkAxes({ shape }: Type, axes: Shape): void {
  need(
    axes.every((axis, i) => axis in shape && axes.indexOf(axis) === i),
    'an axis is out of range or repeated',
  );
}

function slide(x: Type, window: Shape, { strides, pad }: Sliding, channels: number): Type {
  need(x.shape.length === window.length + 2 && [2, 3].includes(window.length), 'there must be 2 or 3 spatial axes');
  const space = window.map((size, i) => Math.ceil((x.shape[i + 1]! - (pad === 'same' ? 0 : size - 1)) / strides[i]!));
  need(
    space.every((size) => size > 0),
    'the window must fit the input',
  );
  return { dtype: typeOf([x], FLOAT), shape: [x.shape[0]!, ...space, channels] };
}

function convolve([x, filter]: Two, attrs: Convolution): Type {
  const [inputs, outputs] = filter.shape.slice(-2) as [number, number];
  need(inputs === x.shape.at(-1) && filter.dtype === x.dtype, 'the filter must fit the channels');
  return slide(x, filter.shape.slice(0, -2), attrs, attrs.depthwise ? inputs * outputs : outputs);
}

function checkGradient(dy: Type, y: Type): void {
  need(sameShape(dy.shape, y.shape) && dy.dtype === y.dtype, 'the gradient must be like the output');
}

/** The ops that all others are written in, each with its rule for shapes. All keep NaN. */
export const primitives = {
  constant(_: [], { values, shape, dtype }: Type & { values: Shape }): Type {
    need(values.length === sizeOf(shape) && dtype !== 'complex64', 'the values must be real, and fill the shape');
    return { shape, dtype };
  },
  /** 0, 1, 2 and so on. */
  iota: (_: [], { size }: { size: number }): Type => ({ dtype: 'int32', shape: [size] }),

  neg: each(1, NUMBER),
  abs: each(1, REAL),
  sign: each(1, REAL),
  floor: each(1, FLOAT),
  /** Halves go to the even neighbour. */
  round: each(1, FLOAT),
  exp: each(1, FLOAT),
  expm1: each(1, FLOAT),
  log: each(1, FLOAT),
  log1p: each(1, FLOAT),
  sqrt: each(1, FLOAT),
  sin: each(1, FLOAT),
  cos: each(1, FLOAT),
  tanh: each(1, FLOAT),
  sigmoid: each(1, FLOAT),
  erf: each(1, FLOAT),
  /** Integers wrap around, in all arithmetic. */
  add: each(2, NUMBER),
  sub: each(2, NUMBER),
  mul: each(2, NUMBER),
  div: each(2, FLOAT),
  floorDiv: each(2, REAL),
  /** The result has the divisor's sign. */
  mod: each(2, REAL),
  pow: each(2, REAL),
  max: each(2, REAL),
  min: each(2, REAL),
  atan2: each(2, FLOAT),
  and: each(2, BITS),
  xor: each(2, BITS),
  /** The upper 32 bits of the product, with both factors read as unsigned. */
  mulHigh: each(2, ['int32']),
  equal: each(2, [...REAL, 'bool'], 'bool'),
  less: each(2, REAL, 'bool'),
  lessEqual: each(2, REAL, 'bool'),
  select([condition, ...choices]: Three): Type {
    typeOf([condition], ['bool']);
    return { dtype: typeOf(choices), shape: broadcastShapes(condition.shape, choices[0].shape, choices[1].shape) };
  },
  /** A float is cut towards zero to make an integer, and anything but zero is true. */
  cast([x]: One, { dtype }: { dtype: DType }): Type {
    need(x.dtype !== 'complex64' && dtype !== 'complex64', 'complex numbers are made and taken apart by their own ops');
    return { dtype, shape: x.shape };
  },

  complex: each(2, FLOAT, 'complex64'),
  real: each(1, ['complex64'], 'float32'),
  imag: each(1, ['complex64'], 'float32'),
  /** Along the last axis. */
  fft: ([x]: One, _: { inverse: boolean }): Type => each(1, ['complex64'])([x]),

  reshape([x]: One, { shape }: { shape: Shape }): Type {
    need(sizeOf(shape) === sizeOf(x.shape) && shape.every((size) => size >= 0), 'the size must stay the same');
    return like(x, shape);
  },
  broadcast([x]: One, { shape }: { shape: Shape }): Type {
    need(sameShape(broadcastShapes(x.shape, shape), shape), 'the input must broadcast to the shape');
    return like(x, shape);
  },
  transpose([x]: One, { order }: { order: Shape }): Type {
    checkAxes(x, order);
    need(order.length === x.shape.length, 'the order must name every axis');
    return like(
      x,
      order.map((axis) => x.shape[axis]!),
    );
  },
  /** The strides are positive. */
  slice([x]: One, { starts, strides, shape }: Record<'starts' | 'strides' | 'shape', Shape>): Type {
    const fits = (size: number, i: number): boolean =>
      size === 0 || (size > 0 && starts[i]! >= 0 && starts[i]! + (size - 1) * strides[i]! < x.shape[i]!);
    need(shape.length === x.shape.length && shape.every(fits), 'the slice must lie inside the input');
    return like(x, shape);
  },
  pad([x, filler]: Two, { paddings }: { paddings: Shape[] }): Type {
    need(
      paddings.length === x.shape.length && paddings.flat().every((size) => size >= 0),
      'each axis needs two counts',
    );
    return { dtype: typeOf([x, filler]), shape: x.shape.map((size, i) => paddings[i]![0]! + size + paddings[i]![1]!) };
  },
  concat(parts: Type[], { axis }: { axis: number }): Type {
    parts.forEach((part) => checkAxes(part, [axis]));
    const rest = parts[0]!.shape.with(axis, 0);
    need(
      parts.every(({ shape }) => sameShape(shape.with(axis, 0), rest)),
      'the other axes must agree',
    );
    return {
      dtype: typeOf(parts),
      shape: rest.with(
        axis,
        parts.reduce((sum, { shape }) => sum + shape[axis]!, 0),
      ),
    };
  },
  reverse: ([x]: One, { axes }: { axes: Shape }): Type => (checkAxes(x, axes), like(x, x.shape)),
  /** The first `batchDims` axes of both inputs go together. An index out of range is an error. */
  gather([x, indices]: Two, { axis, batchDims }: { axis: number; batchDims: number }): Type {
    checkAxes(x, [axis]);
    typeOf([indices], ['int32']);
    need(
      batchDims <= axis && sameShape(x.shape.slice(0, batchDims), indices.shape.slice(0, batchDims)),
      'the batches must agree',
    );
    return like(x, x.shape.toSpliced(axis, 1, ...indices.shape.slice(batchDims)));
  },
  /** Adds each row into the row that its index names, of `size` rows. A negative index drops it; a larger one is an error. */
  scatterAdd([rows, indices]: Two, { size }: { size: number }): Type {
    need(indices.dtype === 'int32' && sameShape(indices.shape, rows.shape.slice(0, 1)), 'each row needs an index');
    return { dtype: typeOf([rows], REAL), shape: rows.shape.with(0, size) };
  },
  /** Puts rows in the place of those of `x`. The last of several for one place stays. */
  scatterSet([x, rows, indices]: Three): Type {
    need(
      indices.dtype === 'int32' && sameShape(rows.shape, x.shape.toSpliced(0, 1, ...indices.shape)),
      'each row needs an index',
    );
    return { dtype: typeOf([x, rows]), shape: x.shape };
  },

  /** The axes stay, with a size of 1. */
  reduce([x]: One, { axes }: { kind: 'sum' | 'prod' | 'max' | 'min'; axes: Shape }): Type {
    checkAxes(x, axes);
    return { dtype: typeOf([x], REAL), shape: x.shape.map((size, axis) => (axes.includes(axis) ? 1 : size)) };
  },
  /** The first place of the maximum. The axis goes. */
  argMax([x]: One, { axis }: { axis: number }): Type {
    need(x.shape[axis]! > 0 && REAL.includes(x.dtype), 'the axis must hold real numbers');
    return { dtype: 'int32', shape: x.shape.toSpliced(axis, 1) };
  },
  cumulate([x]: One, { axis }: { kind: 'sum' | 'prod'; axis: number; exclusive: boolean; reverse: boolean }): Type {
    checkAxes(x, [axis]);
    return each(1, REAL)([x]);
  },
  /** The largest elements along the last axis, falling, and their places. */
  topK([x]: One, { k }: { k: number }): Type[] {
    need(k >= 0 && k <= x.shape.at(-1)!, 'k must fit the last axis');
    return [typeOf([x], REAL), 'int32' as const].map((dtype) => ({ dtype, shape: x.shape.with(-1, k) }));
  },

  /** The axes before the last two broadcast. */
  matMul([a, b]: Two, { transposeA, transposeB }: Record<'transposeA' | 'transposeB', boolean>): Type {
    const [rows, inner] = transposeA ? a.shape.slice(-2).reverse() : a.shape.slice(-2);
    const [depth, columns] = transposeB ? b.shape.slice(-2).reverse() : b.shape.slice(-2);
    need(inner !== undefined && columns !== undefined && inner === depth, 'the inner sizes must agree');
    const batch = broadcastShapes(a.shape.slice(0, -2), b.shape.slice(0, -2));
    return { dtype: typeOf([a, b], REAL), shape: [...batch, rows!, columns] };
  },
  conv: convolve,
  /** The gradient for an input of this shape, which is also the transposed convolution. */
  convInputGrad([dy, filter]: Two, attrs: Convolution & { shape: Shape }): Type {
    checkGradient(dy, convolve([like(dy, attrs.shape), filter], attrs));
    return like(dy, attrs.shape);
  },
  convFilterGrad([x, dy]: Two, attrs: Convolution & { shape: Shape }): Type {
    checkGradient(dy, convolve([x, like(x, attrs.shape)], attrs));
    return like(x, attrs.shape);
  },
  pool: ([x]: One, attrs: Pooling): Type => slide(x, attrs.window, attrs, x.shape.at(-1)!),
  /** Of equal maxima in a window, the first takes the gradient. */
  poolGrad([x, dy]: Two, attrs: Pooling): Type {
    checkGradient(dy, slide(x, attrs.window, attrs, x.shape.at(-1)!));
    return like(x, x.shape);
  },

  /** Gives `x`, or fails with the message unless all of `valid` is true. It runs even if nothing reads it. */
  check: ([x, valid]: Two, _: { message: string }): Type => (typeOf([valid], ['bool']), like(x, x.shape)),
} satisfies Record<string, Primitive>;

export const allAxes = ({ shape }: Type): number[] => range(shape.length);
