import * as tf from '@tensorflow/tfjs';
import { sameShape } from '@x/graph';
import { axisOf, reshaped } from '../base/shapes.ts';
import { graphOp } from '../graph-ops/graph-op.ts';
import { unbroadcast } from './broadcasting.ts';
import { gradient, kernel, type Family } from './family.ts';

/** Sums over the copies: seen as [copies, size] along each axis, the result is a broadcast of `x`. */
function tileGradient(dy: tf.Tensor, x: tf.Tensor, reps: number[]): tf.Tensor {
  // Neighbouring axes of one kind merge, since TensorFlow reduces few axes fastest.
  const tiled: number[] = [];
  const original: number[] = [];
  function append(size: number, isCopies: boolean): void {
    if (size === 1) return;
    const merges = tiled.length > 0 && (original.at(-1) === 1) === isCopies;
    tiled.push(merges ? tiled.pop()! * size : size);
    original.push((merges ? original.pop()! : 1) * (isCopies ? 1 : size));
  }
  for (const [axis, size] of x.shape.entries()) {
    append(reps[axis]!, true);
    append(size, false);
  }
  return reshaped(unbroadcast(reshaped(dy, tiled), original), x.shape);
}

function spaceToDepth(dy: tf.Tensor, x: tf.Tensor, { blockSize, dataFormat }: tf.DepthToSpaceAttrs): tf.Tensor {
  const [batch, a, b, c] = x.shape as [number, number, number, number];
  const blocks =
    dataFormat === 'NHWC'
      ? tf.transpose(tf.reshape(dy, [batch, a, blockSize, b, blockSize, dy.shape[3]!]), [0, 1, 3, 2, 4, 5])
      : tf.transpose(tf.reshape(dy, [batch, dy.shape[1]!, b, blockSize, c, blockSize]), [0, 3, 5, 1, 2, 4]);
  return tf.reshape(blocks, x.shape);
}

/** tfjs miscounts a -1 in the first place, and writes the size that it finds into the caller's list. */
function resolveSplits(x: tf.Tensor, { numOrSizeSplits: sizes, axis }: tf.SplitVAttrs): number | number[] {
  if (typeof sizes === 'number') return sizes;
  const rest = sizes.reduce((left, size) => left - Math.max(size, 0), x.shape[axisOf(axis, x)]!);
  return sizes.includes(-1) && rest >= 0 ? sizes.with(sizes.indexOf(-1), rest) : [...sizes];
}

/** Ops that move or copy elements. */
export const layout: Family = {
  gradients: [
    gradient(tf.Identity, [], (dy) => ({ x: () => dy })),
    gradient(tf.Cast, [], (dy) => ({ x: () => dy })),
    gradient(tf.Reshape, ['x'], (dy, { x }) => ({ x: () => reshaped(dy, x.shape) })),
    gradient(tf.BroadcastTo, ['x'], (dy, { x }) => ({ x: () => unbroadcast(dy, x.shape) })),
    gradient(tf.Tile, ['x'], (dy, { x }, { reps }: tf.TileAttrs) => ({ x: () => tileGradient(dy, x, reps) })),
    // The engine passes the gradient of a single output bare, not in a list.
    gradient(tf.SplitV, [], (dy, _, { axis }: tf.SplitVAttrs) => ({ x: () => tf.concat([dy].flat(), axis) })),
    gradient(tf.Unpack, [], (dy, _, { axis }: tf.UnpackAttrs) => ({ value: () => tf.stack([dy].flat(), axis) })),
    gradient(tf.FlipLeftRight, [], (dy) => ({ image: () => tf.reverse(dy, 2) })),
    gradient(tf.DepthToSpace, ['x'], (dy, { x }, attrs: tf.DepthToSpaceAttrs) => ({
      x: () => spaceToDepth(dy, x, attrs),
    })),
  ],
  kernels: [
    kernel<'x', tf.SplitVAttrs>(tf.SplitV, ({ x }, attrs, stock) =>
      stock({ x }, { ...attrs, numOrSizeSplits: resolveSplits(x, attrs) }),
    ),
    kernel<'x', tf.BroadCastToAttrs>(tf.BroadcastTo, ({ x }, { shape }) => tf.broadcastTo(x, shape), 'cpu'),
    kernel<'x', tf.BroadCastToAttrs>(
      tf.BroadcastTo,
      ({ x }, { shape }) => graphOp('broadcast', [x], { shape }),
      'executor',
    ),
    // The addon's own leaves out the op's types.
    kernel<'input', tf.ExpandDimsAttrs>(
      tf.ExpandDims,
      ({ input }, { dim }) => {
        const { shape, rank } = input;
        if (dim < -rank - 1) throw new RangeError(`expandDims: axis ${dim} is out of range for rank ${rank}.`);
        return tf.reshape(input, shape.toSpliced(dim < 0 ? dim + rank + 1 : dim, 0, 1));
      },
      'executor',
    ),
    // The JavaScript kernel shares the array of a narrower type, which an executor cannot read as the new one.
    kernel<'x', tf.CastAttrs>(
      tf.Cast,
      ({ x }, { dtype }, stock) => {
        const isWidened =
          (x.dtype === 'bool' && dtype === 'int32') || (/bool|int32/.test(x.dtype) && dtype === 'float32');
        return isWidened
          ? tf.tensor(new (dtype === 'int32' ? Int32Array : Float32Array)(x.dataSync()), x.shape)
          : stock();
      },
      'cpu',
    ),
    // TensorFlow counts the elements in float32, and JavaScript miscounts a falling range of fractions.
    kernel<never, tf.RangeAttrs>(tf.Range, (_, { start, stop, step, dtype }, stock) => {
      if (dtype === 'int32' || [start, stop, step].every(Number.isInteger)) return stock();
      const stride = stop < start && step === 1 ? -1 : step;
      const length = Math.max(0, Math.ceil((stop - start) / stride));
      return tf.tensor1d(Float32Array.from({ length }, (_, index) => start + index * stride));
    }),
    // tfjs and its layers ask for many casts, reshapes and transposes that change nothing.
    kernel<'x', tf.CastAttrs>(
      tf.Cast,
      ({ x }, { dtype }, stock) => (x.dtype === dtype ? tf.clone(x) : stock()),
      'tensorflow',
    ),
    kernel<'x', tf.ReshapeAttrs>(
      tf.Reshape,
      ({ x }, { shape }, stock) =>
        x.size > 0 && sameShape(x.shape, tf.util.inferFromImplicitShape(shape, x.size)) ? tf.clone(x) : stock(),
      'tensorflow',
    ),
    kernel<'x', tf.TransposeAttrs>(
      tf.Transpose,
      ({ x }, { perm }, stock) => (perm.every((axis, i) => axis === i) ? tf.clone(x) : stock()),
      'tensorflow',
    ),
  ],
};
