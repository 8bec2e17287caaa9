import * as tf from '@tensorflow/tfjs';
import { toTensor } from '../base/shapes.ts';

const stockConv1d = tf.conv1d;

type Padding = Parameters<typeof tf.conv1d>[3] | 'causal';

/** tfjs runs this as a 2-D convolution of height 1, and its own would pad the height too. */
function widthOnly(pad: Padding, span: number): Exclude<Padding, 'causal'> {
  if (pad !== 'causal' && typeof pad !== 'number') return pad;
  return [[0, 0], [0, 0], pad === 'causal' ? [span - 1, 0] : [pad, pad], [0, 0]];
}

/** A 1-D convolution. With 'causal' padding no output depends on a later input. */
export function conv1d<T extends tf.Tensor2D | tf.Tensor3D>(
  x: T | tf.TensorLike,
  filter: tf.Tensor3D | tf.TensorLike,
  stride: number,
  pad: Padding,
  dataFormat: 'NWC' | 'NCW' = 'NWC',
  dilation = 1,
  dimRoundingMode?: 'floor' | 'round' | 'ceil',
): T {
  return tf.tidy(() => {
    const weights = toTensor(filter) as tf.Tensor3D;
    const padding = widthOnly(pad, (weights.shape[0] - 1) * dilation + 1);
    return stockConv1d(x, weights, stride, padding, dataFormat, dilation, dimRoundingMode);
  });
}
