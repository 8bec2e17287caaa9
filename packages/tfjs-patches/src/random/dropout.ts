import * as tf from '@tensorflow/tfjs';
import { untaped } from '../base/engine.ts';
import { hooks } from '../base/hooks.ts';
import { toTensor } from '../base/shapes.ts';
import { graphOp } from '../graph-ops/graph-op.ts';

/** 0 with probability `rate`, and 1 / (1 - rate) elsewhere. A seed picks another stream of masks. */
export function dropoutMask(shape: number[], rate: number, seed?: number): tf.Tensor {
  return untaped(() => graphOp('dropoutMask', [hooks.drawKey(seed), tf.scalar(rate)], { shape }));
}

/** Zeroes each element with probability `rate`, and scales the rest up. */
export function dropout(
  values: tf.Tensor | tf.TensorLike,
  rate: number,
  noiseShape?: (number | null)[],
  seed?: number,
): tf.Tensor {
  if (!(rate >= 0 && rate < 1)) throw new RangeError(`A dropout rate must be at least 0 and under 1, not ${rate}.`);
  return tf.tidy(() => {
    const x = toTensor(values);
    if (rate === 0) return tf.clone(x);
    return tf.mul(x, dropoutMask(noiseShape?.map((size, axis) => size ?? x.shape[axis]!) ?? x.shape, rate, seed));
  });
}
