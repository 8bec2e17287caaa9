import * as tf from '@tensorflow/tfjs';
import { asMatrix } from '@x/tfjs-patches/internal';
import { stopGradient } from '../../layers/stop-gradient.ts';
import { show, type Json } from '../json.ts';
import { indexed, indexedShape } from './indexing.ts';
import { axesIn, axisIn, broadcast, product, sum } from './shapes.ts';

type T = tf.Tensor;
type Three<Item> = [Item, Item, Item];

/** An operation between layers. Its operands and its result are float32, so booleans are 0 and 1. */
export interface Operation {
  /** The number of operands, or undefined if the operation takes any number. */
  operands?: number;
  options?: string[];
  run(operands: Three<T>, options: Json): T;
  shape(shapes: Three<tf.Shape>, options: Json): tf.Shape;
}

const truth = (x: T): T => tf.notEqual(x, 0);

const each = (operands: number, run: (...operands: Three<T>) => T): Operation => ({
  operands,
  run: (xs) => run(...xs),
  shape: broadcast,
});

const unary = (options: string[], run: (x: T, options: Record<string, number>) => T): Operation => ({
  operands: 1,
  options,
  run: ([x], given) => run(x, given as Record<string, number>),
  shape: broadcast,
});

const reduction = (reduce: (x: T, axes: number[], keepDims: boolean) => T): Operation => ({
  operands: 1,
  options: ['axis', 'keepdims'],
  run: ([x], { axis, keepdims }) => reduce(x, axesIn(axis, x.rank), Boolean(keepdims)),
  shape([shape], { axis, keepdims }) {
    const axes = axesIn(axis, shape.length);
    return shape.flatMap((size, place) => (!axes.includes(place) ? [size] : keepdims ? [1] : []));
  },
});

const reshaping = (options: string[], shape: (from: tf.Shape, options: Json) => tf.Shape): Operation => ({
  operands: 1,
  options,
  run: ([x], given) => tf.reshape(x, shape(x.shape, given) as number[]),
  shape: ([from], given) => shape(from, given),
});

function wholeNumbers(value: unknown, least: number): number[] {
  if (Array.isArray(value) && value.every((size) => Number.isInteger(size) && size >= least)) return value;
  throw new RangeError(`${show(value)} is no list of sizes.`);
}

const order = (axes: unknown, rank: number): number[] => (axes ? axesIn(axes, rank) : axesIn(null, rank).reverse());
const swapped = (shape: tf.Shape, swap: unknown): tf.Shape =>
  swap ? shape.toSpliced(-2, 2, shape.at(-1)!, shape.at(-2)!) : shape;
const hardSigmoid = (x: T): T => tf.div(tf.relu6(tf.add(x, 3)), 6);
const variance = (x: T, axes: number[], keepDims: boolean): T =>
  tf.mean(tf.square(tf.sub(x, tf.mean(x, axes, true))), axes, keepDims);

/** Keras's merge layers give an input of lower rank new axes just after the batch, and not before it. */
function likeMerged(shapes: tf.Shape[]): tf.Shape[] {
  const rank = Math.max(...shapes.map(({ length }) => length));
  return shapes.map((shape) => shape.toSpliced(1, 0, ...Array<number>(rank - shape.length).fill(1)));
}

/** Rounds values as a cast to `dtype` would. Integers of 8 or 16 bits wrap around on overflow. */
function cast(x: T, dtype: string): T {
  if (!dtype.includes('int')) return dtype === 'bool' ? truth(x) : x;
  const [whole, bits] = [tf.cast(x, 'int32'), Number(/\d+$/.exec(dtype)?.[0])];
  if (!(bits < 32)) return whole;
  const lowest = dtype.startsWith('u') ? 0 : -(2 ** (bits - 1));
  return tf.add(tf.mod(tf.sub(tf.cast(whole, 'float32'), lowest), 2 ** bits), lowest);
}

const PLAIN =
  'abs ceil cos erf exp expm1 floor log log1p neg reciprocal relu relu6 rsqrt selu sigmoid sign sin softplus sqrt square tanh';
const PAIRED =
  'add sub mul div pow maximum minimum squaredDifference equal notEqual greater greaterEqual less lessEqual';
const ofTfjs = (names: string, operands: number): Record<string, Operation> =>
  Object.fromEntries(
    names.split(' ').map((name) => [name, each(operands, (...xs) => (tf[name as 'add'] as (...xs: T[]) => T)(...xs))]),
  );

/** This table has the operations by name. Saved models refer to these names, so they must not change. */
export const operations: Record<string, Operation> = {
  ...ofTfjs(PLAIN, 1),
  ...ofTfjs(PAIRED, 2),
  identity: each(1, (x) => x),
  stopGradient: each(1, stopGradient),
  onesLike: each(1, (x) => tf.ones(x.shape)),
  zerosLike: each(1, (x) => tf.zeros(x.shape)),
  silu: each(1, (x) => tf.mul(x, tf.sigmoid(x))),
  hardSigmoid: each(1, hardSigmoid),
  hardSilu: each(1, (x) => tf.mul(x, hardSigmoid(x))),
  logicalNot: each(1, (x) => tf.equal(x, 0)),
  logicalAnd: each(2, (a, b) => tf.logicalAnd(truth(a), truth(b))),
  logicalOr: each(2, (a, b) => tf.logicalOr(truth(a), truth(b))),
  where: each(3, (condition, a, b) => tf.where(truth(condition), a, b)),
  subtractLayer: {
    operands: 2,
    run: (xs) =>
      tf.sub(
        ...(likeMerged(xs.map(({ shape }) => shape)).map((shape, place) =>
          tf.reshape(xs[place]!, shape as number[]),
        ) as [T, T]),
      ),
    shape: (shapes) => broadcast(likeMerged(shapes)),
  },
  round: unary(['decimals'], (x, { decimals = 0 }) =>
    decimals === 0 ? tf.round(x) : tf.div(tf.round(tf.mul(x, 10 ** decimals)), 10 ** decimals),
  ),
  addScaled: each(3, (a, b, scale) => tf.add(a, tf.mul(b, scale))),
  /** This passes the first operand on, and `KerasOperation.computeMask` makes the second operand its mask. */
  masked: { operands: 2, run: ([x]) => x, shape: ([shape]) => shape },
  /** This passes the first operand on, and `KerasOperation.computeMask` gives it the second operand's mask. */
  maskedLike: { operands: 2, run: ([x]) => x, shape: ([shape]) => shape },
  clip: unary(['min', 'max'], (x, { min = -Infinity, max = Infinity }) => tf.clipByValue(x, min, max)),
  leakyRelu: unary(['alpha'], (x, { alpha = 0.2 }) => tf.leakyRelu(x, alpha)),
  gelu: unary(['approximate'], (x, { approximate }) => {
    const cubic = (): T => tf.mul(tf.add(x, tf.mul(tf.mul(tf.square(x), x), 0.044715)), Math.sqrt(2 / Math.PI));
    return tf.mul(tf.mul(x, 0.5), tf.add(approximate ? tf.tanh(cubic()) : tf.erf(tf.mul(x, Math.SQRT1_2)), 1));
  }),
  softmax: unary(['axis'], (x, { axis = -1 }) => asMatrix(x, axesIn(axis, x.rank), (rows) => tf.softmax(rows))),
  logSoftmax: unary(['axis'], (x, { axis = -1 }) => tf.sub(x, tf.logSumExp(x, axesIn(axis, x.rank), true))),
  unitLength: unary(['axis', 'epsilon'], (x, { axis, epsilon = 1e-12 }) =>
    tf.mul(x, tf.rsqrt(tf.maximum(tf.sum(tf.square(x), axesIn(axis, x.rank), true), epsilon))),
  ),
  cast: unary(['dtype'], (x, { dtype }) => cast(x, `${dtype}`)),

  sum: reduction((...given) => tf.sum(...given)),
  mean: reduction((...given) => tf.mean(...given)),
  max: reduction((...given) => tf.max(...given)),
  min: reduction((...given) => tf.min(...given)),
  any: reduction((x, ...rest) => tf.any(truth(x), ...rest)),
  all: reduction((x, ...rest) => tf.all(truth(x), ...rest)),
  var: reduction(variance),
  std: reduction((...given) => tf.sqrt(variance(...given))),

  expandDims: reshaping(['axis'], (shape, { axis }) => shape.toSpliced(axisIn(axis, shape.length + 1), 0, 1)),
  squeeze: reshaping(['axis'], (shape, { axis }) => {
    if (axis == null) throw new RangeError('It needs an axis, or a batch of one sample would lose its own.');
    return shape.filter((_, place) => !axesIn(axis, shape.length).includes(place));
  }),
  reshape: reshaping(['shape'], (from, { shape }) => {
    const [sizes, total] = [wholeNumbers(shape, -1), product(from)];
    return sizes.map((size) => (size >= 0 ? size : total && total / -product(sizes)!));
  }),
  broadcastTo: {
    operands: 1,
    options: ['shape'],
    // A null in the target shape keeps the input's size on that axis.
    run: ([x], options) => tf.broadcastTo(x, operations.broadcastTo!.shape([x.shape] as never, options) as number[]),
    shape: ([from], { shape }) =>
      broadcast([
        from,
        wholeNumbers(
          [shape].flat().map((size) => size ?? 1),
          1,
        ),
      ]),
  },
  transpose: {
    operands: 1,
    options: ['axes'],
    run: ([x], { axes }) => tf.transpose(x, order(axes, x.rank)),
    shape: ([shape], { axes }) => order(axes, shape.length).map((axis) => shape[axis]!),
  },
  getItem: {
    operands: 1,
    options: ['key'],
    run: ([x], { key }) => indexed(x, key),
    shape: ([shape], { key }) => indexedShape(shape, key),
  },
  pad: {
    operands: 1,
    options: ['paddings', 'constantValues'],
    run: ([x], { paddings, constantValues }) => tf.pad(x, paddings as [number, number][], constantValues as number),
    shape: ([shape], { paddings }) =>
      shape.map((size, axis) => sum([size, ...wholeNumbers((paddings as unknown[])[axis], 0)])),
  },
  repeat: {
    operands: 1,
    options: ['repeats', 'axis'],
    run([x], options) {
      const axis = axisIn(options.axis, x.rank);
      const copies = tf.stack(Array<T>(options.repeats as number).fill(x), axis + 1);
      return tf.reshape(copies, x.shape.with(axis, -1));
    },
    shape([shape], options) {
      const axis = axisIn(options.axis, shape.length);
      return shape.with(axis, product([shape[axis]!, ...wholeNumbers([options.repeats], 1)]));
    },
  },
  concat: {
    options: ['axis'],
    run: (xs, { axis = 0 }) => tf.concat(xs, axisIn(axis, xs[0].rank)),
    shape(shapes, options) {
      const axis = axisIn(options.axis ?? 0, shapes[0].length);
      return broadcast(shapes.map((shape) => shape.with(axis, 1))).with(axis, sum(shapes.map((shape) => shape[axis]!)));
    },
  },
  stack: {
    options: ['axis'],
    run: (xs, { axis = 0 }) => tf.stack(xs, axisIn(axis, xs[0].rank + 1)),
    shape: (shapes, { axis = 0 }) => broadcast(shapes).toSpliced(axisIn(axis, shapes[0].length + 1), 0, shapes.length),
  },
  matMul: {
    operands: 2,
    options: ['transposeA', 'transposeB'],
    run: ([a, b], { transposeA, transposeB }) => tf.matMul(a, b, Boolean(transposeA), Boolean(transposeB)),
    shape([first, second], { transposeA, transposeB }) {
      if (first.length < 2 || second.length < 2) throw new RangeError('It multiplies matrices, and not vectors.');
      const [a, b] = [swapped(first, transposeA), swapped(second, transposeB)];
      return [...broadcast([a.slice(0, -2), b.slice(0, -2)]), a.at(-2)!, b.at(-1)!];
    },
  },
};
