import * as tf from '@tensorflow/tfjs';
import { isObject, show } from '../json.ts';
import type { Size } from './shapes.ts';

interface Slice {
  start?: Size;
  stop?: Size;
  step?: Size;
}

/** An index is an integer, a slice, or null for a new axis. */
type Index = number | Slice | null;

/** Expands the key of Python's `x[key]` to one index for each axis, filling in the ellipsis and any omitted axes. */
function spelledOut(key: unknown, rank: number): Index[] {
  const given = [key].flat();
  const isWhole = (value: unknown): boolean => value == null || Number.isInteger(value);
  const isIndex = (index: unknown): boolean =>
    index === 'ellipsis' ||
    isWhole(index) ||
    (isObject(index) && [index.start, index.stop, index.step].every(isWhole) && index.step !== 0);
  const rest = rank - given.filter((index) => index !== null && index !== 'ellipsis').length;
  const place = given.indexOf('ellipsis');
  if (rest < 0 || !given.every(isIndex) || place !== given.lastIndexOf('ellipsis')) {
    throw new RangeError(`${show(key)} is no index of numbers and slices for a tensor of rank ${rank}.`);
  }
  return given.toSpliced(place < 0 ? given.length : place, 1, ...Array<Slice>(rest).fill({})) as Index[];
}

function range(index: number | Slice, size: number): { first: number; count: number; step: number } {
  if (typeof index === 'number') {
    if (index >= size || index < -size) throw new RangeError(`The index ${index} is outside an axis of size ${size}.`);
    return { first: (index + size) % size, count: 1, step: 1 };
  }
  const step = index.step ?? 1;
  const [low, high] = step > 0 ? [0, size] : [-1, size - 1];
  const clamp = (place: Size | undefined, usual: number): number =>
    place == null ? usual : Math.max(low, Math.min(high, place < 0 ? place + size : place));
  const [first, end] = [clamp(index.start, step > 0 ? low : high), clamp(index.stop, step > 0 ? high : low)];
  return { first, count: Math.max(0, Math.ceil((end - first) / step)), step };
}

export function indexedShape(shape: tf.Shape, key: unknown): tf.Shape {
  let axis = 0;
  return spelledOut(key, shape.length).flatMap((index): Size[] => {
    if (index === null) return [1];
    const size = shape[axis++]!;
    const count = size === null ? null : range(index, size).count;
    return typeof index === 'number' ? [] : [count];
  });
}

export function indexed(x: tf.Tensor, key: unknown): tf.Tensor {
  const ranges = spelledOut(key, x.rank)
    .filter((index) => index !== null)
    .map((index, axis) => range(index, x.shape[axis]!));
  const begin = ranges.map(({ first, step }) => (step === 1 ? first : 0));
  let y = tf.slice(
    x,
    begin,
    ranges.map(({ count, step }) => (step === 1 ? count : -1)),
  );
  ranges.forEach(({ first, count, step }, axis) => {
    if (step !== 1)
      y = tf.gather(
        y,
        tf.tensor1d(
          Array.from({ length: count }, (_, i) => first + i * step),
          'int32',
        ),
        axis,
      );
  });
  return tf.reshape(y, indexedShape(x.shape, key) as number[]);
}
