import * as tf from '@tensorflow/tfjs';
import { sizeOf } from '@x/graph';
import { broadcastShapes } from '@x/graph/internal';
import { checkedShape } from '../core/limits.ts';
import { dtypeOf } from '../core/types.ts';
import { commonAxes, range, reshape, Value } from '../core/value.ts';
import {
  broadcast,
  elementType,
  int,
  integer,
  integers,
  iota,
  narrow,
  need,
  oneOf,
  operator,
  required,
  tensor,
  type Held,
  type Operator,
} from './operator.ts';

type T = tf.Tensor;
type Four = [number, number, number, number];

export function concat(parts: Value[], axis: number): Value {
  need(parts.length > 0 && parts.every(({ rank }) => rank === parts[0]!.rank), 'the parts must have one rank');
  const axes = commonAxes(parts);
  const along = axes.indexOf(parts[0]!.axis(axis));
  const tensors = parts.map((part) => part.laidOut(axes));
  const shape = checkedShape(
    tensors[0]!.shape.with(
      along,
      tensors.reduce((sum, { shape }) => sum + shape[along]!, 0),
    ),
  );
  const filled = tensors.filter(({ size }) => size > 0);
  return new Value(filled.length > 1 ? tf.concat(filled, along) : reshape(filled[0] ?? tensors[0]!, shape), axes);
}

/** Parts of `size` places, of which the last may be shorter. */
export const chunks = (length: number, size: number, count = Math.ceil(length / size)): number[] =>
  range(count).map((part) => Math.max(Math.min(size, length - part * size), 0));

export function split(x: Value, sizes: number[], axis: number): Value[] {
  const along = x.storedAxis(axis);
  need(
    sizes.every((size) => size >= 0) && sizes.reduce((a, b) => a + b, 0) === x.stored.shape[along],
    'the sizes must add up to the axis',
  );
  if (sizes.length > 1 && x.stored.size > 0) return tf.split(x.stored, sizes, along).map((part) => x.like(part));
  return sizes.map((size) => x.like(reshape(x.stored, x.stored.shape.with(along, size))));
}

export function unsqueeze(x: Value, axes: number[]): T {
  const rank = x.rank + axes.length;
  const [added, sizes] = [axes.map((axis) => x.axis(axis, rank)), [...x.shape]];
  return reshape(
    x.tensor,
    range(rank).map((axis) => (added.includes(axis) ? 1 : sizes.shift()!)),
  );
}

function reshapeTo(x: Value, wanted: number[], allowsZero: number): T {
  const sizes = wanted.map((size, axis) => (size === 0 && !allowsZero ? x.shape[axis]! : size));
  const shape = sizes.includes(-1) ? sizes.with(sizes.indexOf(-1), x.stored.size / -sizeOf(sizes)) : sizes;
  need(
    shape.every(Number.isInteger) && sizeOf(shape) === x.stored.size,
    `the elements do not fill the shape [${wanted.join(', ')}]`,
  );
  return reshape(x.tensor, shape);
}

function padAxis(x: T, axis: number, [before, after]: [number, number], mode: 'reflect' | 'edge' | 'wrap'): T {
  const size = x.shape[axis]!;
  if (before + after === 0) return x;
  need(size > 0, 'an empty axis has nothing to repeat');
  const places = tf.sub(iota(before + size + after), int(before));
  if (mode === 'edge') return tf.gather(x, tf.minimum(tf.maximum(places, int(0)), int(size - 1)), axis);
  if (mode === 'wrap' || size === 1) return tf.gather(x, tf.mod(places, int(size)), axis);
  return tf.gather(x, tf.sub(int(size - 1), tf.abs(tf.sub(tf.mod(places, int(2 * size - 2)), int(size - 1)))), axis);
}

const Pad = operator(
  [2, 4],
  { mode: oneOf('constant', 'reflect', 'edge', 'wrap') },
  ([x, pads, filler, axes]: [Value, Value, Value?, Value?], { mode }) => {
    const [counts, padded] = [pads.numbers, axes?.numbers.map((axis) => x.axis(axis)) ?? range(x.rank)];
    need(counts.length === 2 * padded.length, 'each axis needs two counts');
    const pairs = x.axes
      .map((axis) => padded.indexOf(axis))
      .map((at) => (at < 0 ? [0, 0] : [counts[at]!, counts[at + padded.length]!]));
    checkedShape(pairs.map(([before, after], axis) => before! + x.stored.shape[axis]! + after!));
    const cropped = pairs.reduce((y, pair, axis) => {
      const [before, after] = pair.map((count) => Math.max(-count, 0)) as [number, number];
      return narrow(y, axis, before, checkedShape([y.shape[axis]! - before - after])[0]!);
    }, x.stored);
    const added = pairs.map((pair) => pair.map((count) => Math.max(count, 0)) as [number, number]);
    if (mode !== 'constant') return x.like(added.reduce((y, pair, axis) => padAxis(y, axis, pair, mode), cropped));
    return x.like(added.flat().some(Boolean) ? tf.pad(cropped, added, filler?.numbers[0] ?? 0) : cropped);
  },
  { since: 11 },
);

/** How far each cell of a matrix lies above the diagonal. */
const aboveDiagonal = (shape: number[]): T => tf.sub(iota(shape.at(-1)!, 1, 2), iota(shape.at(-2)!, 0, 2));

export const shapes: Record<string, Operator> = {
  Identity: operator(1, {}, ([x]: [Held]) => x),
  Shape: operator(1, { start: 0, end: integer }, ([x], { start, end }) =>
    tf.tensor1d(x.shape.slice(start, end), 'int32'),
  ),
  Size: operator(1, {}, ([x]) => int(x.stored.size)),
  Reshape: operator(2, { allowzero: 0 }, ([x, shape], { allowzero }) => reshapeTo(x, shape.numbers, allowzero)),
  Flatten: operator(1, { axis: 1 }, ([x], { axis }) =>
    reshape(x.tensor, [sizeOf(x.shape.slice(0, axis)), sizeOf(x.shape.slice(axis))]),
  ),
  Squeeze: operator([1, 2], { axes: integers }, ([x, given]: [Value, Value?], attrs) => {
    const axes = (given?.numbers ?? attrs.axes)?.map((axis) => x.axis(axis));
    need(!axes?.some((axis) => x.shape[axis] !== 1), 'only an axis of size 1 can go');
    return reshape(
      x.tensor,
      x.shape.filter((size, axis) => (axes ? !axes.includes(axis) : size !== 1)),
    );
  }),
  Unsqueeze: operator([1, 2], { axes: integers }, ([x, given]: [Value, Value?], { axes }) =>
    unsqueeze(x, given?.numbers ?? axes ?? []),
  ),
  Transpose: operator(1, { perm: integers }, ([x], { perm }) => x.transposed(perm ?? range(x.rank).reverse())),
  Expand: operator(2, {}, ([x, shape]) => broadcast(x.tensor, [...broadcastShapes(x.shape, shape.numbers)])),
  Tile: operator(2, {}, ([x, repeats]) => {
    const copies = repeats.numbers;
    const shape = checkedShape(x.shape.map((size, axis) => size * copies[axis]!));
    return shape.includes(0) || x.rank === 0 ? broadcast(x.tensor, shape) : tf.tile(x.tensor, copies);
  }),
  Concat: operator([1, Infinity], { axis: required(integer) }, (parts: Value[], { axis }) => concat(parts, axis)),
  Split: operator(
    [1, 2],
    { axis: 0, split: integers, num_outputs: integer },
    ([x, sizes]: [Value, Value?], attrs, { outputs }) => {
      const [length, count] = [x.shape[x.axis(attrs.axis)]!, attrs.num_outputs ?? outputs];
      need(count === outputs, 'it must have an output for each part');
      return split(x, sizes?.numbers ?? attrs.split ?? chunks(length, Math.ceil(length / count), count), attrs.axis);
    },
    { outputs: Infinity },
  ),
  Pad,
  DepthToSpace: operator(
    1,
    { blocksize: required(integer), mode: oneOf('DCR', 'CRD') },
    ([x], { blocksize: size, mode }) => {
      const [batch, channels, height, width] = x.shape as Four;
      const depth = channels / size ** 2;
      const blocks = reshape(x.laidOut([0, 2, 3, 1]), [
        batch,
        height,
        width,
        ...(mode === 'DCR' ? [size, size, depth] : [depth, size, size]),
      ]);
      const moved = tf.transpose(blocks, mode === 'DCR' ? [0, 1, 3, 2, 4, 5] : [0, 1, 4, 2, 5, 3]);
      return new Value(reshape(moved, [batch, height * size, width * size, depth]), [0, 2, 3, 1]);
    },
  ),
  SpaceToDepth: operator(1, { blocksize: required(integer) }, ([x], { blocksize: size }) => {
    const [batch, channels, height, width] = x.shape as Four;
    const blocks = reshape(x.laidOut([0, 2, 3, 1]), [batch, height / size, size, width / size, size, channels]);
    return new Value(
      reshape(tf.transpose(blocks, [0, 1, 3, 2, 4, 5]), [batch, height / size, width / size, channels * size ** 2]),
      [0, 2, 3, 1],
    );
  }),

  ConstantOfShape: operator(1, { value: tensor }, ([shape], { value }) =>
    broadcast(tf.scalar(value?.elements[0] ?? 0, value?.dtype ?? 'float32'), shape.numbers),
  ),
  Range: operator(3, {}, ([start, limit, delta]) => {
    const count = Math.max(Math.ceil((limit.numbers[0]! - start.numbers[0]!) / delta.numbers[0]!), 0);
    return tf.add(
      tf.mul(tf.cast(iota(count), start.stored.dtype), reshape(delta.stored, [])),
      reshape(start.stored, []),
    );
  }),
  EyeLike: operator(1, { dtype: elementType, k: 0 }, ([x], { dtype, k }) =>
    tf.cast(tf.equal(aboveDiagonal(x.shape), int(k)), dtype ? dtypeOf(dtype)! : x.stored.dtype),
  ),
  Trilu: operator([1, 2], { upper: 1 }, ([x, k]: [Value, Value?], { upper }) => {
    if (x.stored.size === 0) return x;
    const isKept = (upper ? tf.greaterEqual : tf.lessEqual)(aboveDiagonal(x.shape), k?.stored ?? int(0));
    return tf.where(isKept, x.tensor, tf.scalar(0, x.stored.dtype));
  }),
};
