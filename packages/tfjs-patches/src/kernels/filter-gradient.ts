import * as tf from '@tensorflow/tfjs';
import { kernel } from './family.ts';

type Shape = [number, number, number, number];
type Attrs = { filterShape: Shape; strides: [number, number]; pad: 'valid' | 'same' };

/**
 * The filter's gradient of a plain 2-D convolution on the JavaScript backend.
 * The stock kernel looks up each element by its coordinates, and so takes nearly all of a training step.
 */
export const filterGradientInJavaScript = kernel<'x' | 'dy', Attrs>(
  tf.Conv2DBackpropFilter,
  ({ x, dy }, { filterShape, strides, pad }) => {
    const info = tf.backend_util.computeConv2DInfo(x.shape as Shape, filterShape, strides, 1, pad);
    const { inHeight, inWidth, inChannels, outHeight, outWidth, outChannels, filterHeight, filterWidth } = info;
    const [inputs, upstream] = [x.dataSync(), dy.dataSync()];
    const sums = new Float64Array(tf.util.sizeFromShape(filterShape));

    function addProducts(from: number, at: number, to: number): void {
      for (let input = 0; input < inChannels; input++) {
        const value = inputs[from + input]!;
        for (let output = 0; output < outChannels; output++) sums[to++]! += value * upstream[at + output]!;
      }
    }

    for (let place = 0; place < info.batchSize * outHeight * outWidth; place++) {
      const sample = Math.floor(place / (outHeight * outWidth));
      const top = (Math.floor(place / outWidth) % outHeight) * info.strideHeight - info.padInfo.top;
      const left = (place % outWidth) * info.strideWidth - info.padInfo.left;
      for (let row = Math.max(0, -top); row < Math.min(filterHeight, inHeight - top); row++) {
        for (let column = Math.max(0, -left); column < Math.min(filterWidth, inWidth - left); column++) {
          const pixel = (sample * inHeight + top + row) * inWidth + left + column;
          addProducts(pixel * inChannels, place * outChannels, (row * filterWidth + column) * inChannels * outChannels);
        }
      }
    }
    return tf.tensor(Float32Array.from(sums), filterShape);
  },
  'cpu',
);
