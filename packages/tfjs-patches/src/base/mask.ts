import * as tf from '@tensorflow/tfjs';
import { untaped } from './engine.ts';
import { reshaped } from './shapes.ts';

/** The mask that travels with a tensor, if any: booleans over its leading axes, false at padding. */
export function maskOf(tensor: tf.Tensor): tf.Tensor | undefined {
  return tensor.kerasMask ?? undefined;
}

/** The mask that a call's arguments give for one of its inputs. */
export function namedMask(kwargs: { mask?: unknown } | undefined, input: number): tf.Tensor | undefined {
  const mask = [kwargs?.mask].flat()[input];
  return mask instanceof tf.Tensor ? mask : undefined;
}

/** Gives a tensor a reference of its own to a mask. tfjs frees that with the tensor. */
export function setMask<T extends tf.Tensor>(tensor: T, mask: tf.Tensor | null | undefined): T {
  if (!mask) return tensor;
  const own = untaped(() => tf.keep(mask.dtype === 'bool' ? tf.clone(mask) : tf.notEqual(mask, 0)));
  tensor.kerasMask?.dispose();
  tensor.kerasMask = own;
  return tensor;
}

/** A mask with axes of size 1 added at its end, so that it broadcasts over a tensor of this rank. */
export function alignedMask(mask: tf.Tensor, rank: number): tf.Tensor {
  const flags = mask.dtype === 'bool' ? mask : tf.notEqual(mask, 0);
  return reshaped(flags, [...mask.shape, ...Array<number>(Math.max(0, rank - mask.rank)).fill(1)]);
}

/** `x` with `filler` in place of its padding, whatever that holds. */
export function fillPadding(x: tf.Tensor, mask: tf.Tensor, filler: number | tf.Tensor = 0): tf.Tensor {
  return tf.where(alignedMask(mask, x.rank), x, typeof filler === 'number' ? tf.scalar(filler, x.dtype) : filler);
}
