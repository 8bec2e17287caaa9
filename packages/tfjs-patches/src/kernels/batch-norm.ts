import * as tf from '@tensorflow/tfjs';
import { sameShape } from '@x/graph';
import { inJavaScript } from '../base/engine.ts';
import { unbroadcast } from './broadcasting.ts';
import { gradient, kernel, type Family, type StockKernel } from './family.ts';

type Inputs = Record<'x' | 'mean' | 'variance', tf.Tensor> & Partial<Record<'scale' | 'offset', tf.Tensor>>;

const scaled = (x: tf.Tensor, scale?: tf.Tensor): tf.Tensor => (scale ? tf.mul(x, scale) : x);

/** The addon's kernel takes rank 4 only; the JavaScript one misreads statistics that broadcast over an inner axis. */
function batchNormKernel(inputs: Inputs, { varianceEpsilon }: tf.FusedBatchNormAttrs, stock: StockKernel): tf.Tensor {
  const { x, mean, variance, scale, offset } = inputs;
  const isPerChannel = [mean, variance, scale, offset].every((t) => !t || sameShape(t.shape, x.shape.slice(-1)));
  if (isPerChannel && inJavaScript()) return stock();
  const y = tf.mul(tf.sub(x, mean), scaled(tf.rsqrt(tf.add(variance, varianceEpsilon)), scale));
  return offset ? tf.add(y, offset) : y;
}

/** `tf.batchNorm`, which normalizes by the statistics that it is given. */
export const batchNorm: Family = {
  gradients: [
    gradient(
      tf.FusedBatchNorm,
      ['x', 'mean', 'variance', 'scale', 'offset'],
      (dy, { x, mean, variance, scale, offset }, { varianceEpsilon }: tf.FusedBatchNormAttrs) => {
        const shifted = tf.add(variance, varianceEpsilon);
        const inverse = tf.rsqrt(shifted);
        const factor = scaled(inverse, scale);
        // Summing first leaves only small tensors to multiply.
        const shape = tf.backend_util.assertAndGetBroadcastShape(factor.shape, mean.shape);
        let moment: tf.Tensor | undefined;
        const dFactor = (): tf.Tensor => (moment ??= unbroadcast(tf.mul(dy, tf.sub(x, mean)), shape));
        return {
          x: () => tf.mul(dy, factor),
          mean: () => unbroadcast(tf.mul(unbroadcast(dy, shape), tf.neg(factor)), mean.shape),
          variance: () => unbroadcast(tf.mul(dFactor(), tf.div(factor, tf.mul(shifted, -2))), variance.shape),
          scale: () => unbroadcast(tf.mul(dFactor(), inverse), scale.shape),
          offset: () => unbroadcast(dy, offset.shape),
        };
      },
    ),
  ],
  kernels: [kernel(tf.FusedBatchNorm, batchNormKernel)],
};
