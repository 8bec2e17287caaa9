import * as tf from '@tensorflow/tfjs';
import { sameShape } from '@x/graph';
import { checkedShape } from './limits.ts';

export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

export const reshape = (x: tf.Tensor, shape: number[]): tf.Tensor =>
  sameShape(x.shape, shape) ? x : tf.reshape(x, checkedShape(shape));

/**
 * A value of an ONNX graph. Its tensor may have the axes in another order, so that a transposition costs nothing
 * until an operator needs one, and pictures stay channels-last from one convolution to the next.
 */
export class Value {
  readonly stored: tf.Tensor;
  /** For each axis of `stored`, which axis of the value it is. */
  readonly axes: number[];
  readonly shape: number[];
  /** The elements, if the file has them. */
  literal: ArrayLike<number> | undefined;
  /** ONNX's number for the type, where it is an integer that the file names. */
  fileType: number | undefined;

  constructor(stored: tf.Tensor, axes = range(stored.rank)) {
    [this.stored, this.axes] = [stored, axes];
    this.shape = axes.map((_, axis) => stored.shape[axes.indexOf(axis)]!);
  }

  get rank(): number {
    return this.axes.length;
  }

  /** As ONNX lays it out. */
  get tensor(): tf.Tensor {
    return this.laidOut(range(this.rank));
  }

  /** The elements in JavaScript. Those that follow from shapes alone are worked out while a step is recorded. */
  get numbers(): number[] {
    return Array.from(this.literal ?? this.tensor.dataSync());
  }

  /** A tensor with these axes of the value, in this order. If they are more than it has, it gains leading ones. */
  laidOut(axes: number[]): tf.Tensor {
    const missing = axes.length - this.rank;
    const stored = reshape(this.stored, [...Array<number>(missing).fill(1), ...this.stored.shape]);
    const own = [...range(missing), ...this.axes.map((axis) => axis + missing)];
    const order = axes.map((axis) => own.indexOf(axis));
    const long = order.filter((axis) => stored.shape[axis] !== 1);
    if (stored.size > 0 && long.some((axis, place) => place > 0 && axis < long[place - 1]!))
      return tf.transpose(stored, order);
    return reshape(
      stored,
      order.map((axis) => stored.shape[axis]!),
    );
  }

  /** An axis that may count from the end, as one that counts from the start. */
  axis(axis: number, rank = this.rank): number {
    if (!Number.isInteger(axis) || axis < -rank || axis >= rank)
      throw new RangeError(`there is no axis ${axis} among ${rank}`);
    return axis < 0 ? axis + rank : axis;
  }

  /** Which axis of `stored` an axis is. */
  storedAxis(axis: number): number {
    return this.axes.indexOf(this.axis(axis));
  }

  /** A list with an entry for each axis, in the order of `stored`. */
  asStored<Entry>(entries: readonly Entry[]): Entry[] {
    return this.axes.map((axis) => entries[axis]!);
  }

  /** Another value with this order of axes. */
  like(stored: tf.Tensor): Value {
    return new Value(stored, this.axes);
  }

  transposed(order: number[]): Value {
    if (
      !sameShape(
        order.toSorted((a, b) => a - b),
        range(this.rank),
      )
    )
      throw new RangeError(`[${order.join(', ')}] is no order of ${this.rank} axes`);
    return new Value(
      this.stored,
      this.axes.map((axis) => order.indexOf(axis)),
    );
  }
}

/** The order of axes in which these values meet most cheaply: that of the one with most axes longer than 1. */
export function commonAxes(values: Value[]): number[] {
  const rank = Math.max(...values.map((value) => value.rank));
  const bulk = ({ shape }: Value): number => shape.filter((size) => size !== 1).length;
  return values
    .filter((value) => value.rank === rank)
    .reduce((best, value) => (bulk(value) > bulk(best) ? value : best)).axes;
}

export const channelsLast = (rank: number): number[] => [0, ...range(rank).slice(2), 1];
