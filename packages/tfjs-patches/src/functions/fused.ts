import * as tf from '@tensorflow/tfjs';
import { reshaped, toTensor } from '../base/shapes.ts';

interface Epilogue {
  bias?: tf.Tensor | tf.TensorLike;
  activation?: tf.fused.Activation;
  preluActivationWeights?: tf.Tensor;
  leakyreluAlpha?: number;
  dataFormat?: 'NHWC' | 'NCHW';
}

/** Shapes one value for each channel so that it broadcasts, as a vector where it can be a bias. */
function perChannel(values: tf.Tensor, y: tf.Tensor, dataFormat?: string): tf.Tensor {
  if (dataFormat === 'NCHW') return values.rank === 1 ? tf.reshape(values, [-1, 1, 1]) : values;
  return values.rank <= y.rank && values.size === values.shape.at(-1) ? reshaped(values, [values.size]) : values;
}

function finish<Y extends tf.Tensor>(product: tf.Tensor, epilogue: Epilogue): Y {
  const { bias, activation, preluActivationWeights, leakyreluAlpha, dataFormat } = epilogue;
  const y = (bias == null ? product : tf.add(product, perChannel(toTensor(bias), product, dataFormat))) as Y;
  switch (activation ?? 'linear') {
    case 'linear':
      return y;
    case 'relu':
      return tf.relu(y);
    case 'relu6':
      return tf.relu6(y);
    case 'elu':
      return tf.elu(y);
    case 'sigmoid':
      return tf.sigmoid(y);
    case 'leakyrelu':
      return tf.leakyRelu(y, leakyreluAlpha);
    case 'prelu':
      if (!preluActivationWeights) throw new Error("The fused activation 'prelu' needs preluActivationWeights.");
      return tf.prelu(y, perChannel(preluActivationWeights, y, dataFormat) as Y);
    default:
      throw new Error(`Unknown fused activation '${activation}'. Apply it to the result instead.`);
  }
}

/**
 * What Dense and Conv2D layers call, as plain ops. tfjs's own fuse nothing on the native backend, and compute
 * gradients that nobody asked for.
 */
export const fused: Pick<typeof tf.fused, 'matMul' | 'conv2d' | 'depthwiseConv2d'> = {
  matMul: ({ a, b, transposeA, transposeB, ...epilogue }) =>
    tf.tidy(() => finish(tf.matMul(a, b, transposeA, transposeB), epilogue)),
  conv2d: ({ x, filter, strides, pad, dilations, dimRoundingMode, ...rest }) =>
    tf.tidy(() => finish(tf.conv2d(x, filter, strides, pad, rest.dataFormat, dilations, dimRoundingMode), rest)),
  depthwiseConv2d: ({ x, filter, strides, pad, dilations, dimRoundingMode, ...rest }) =>
    tf.tidy(() =>
      finish(tf.depthwiseConv2d(x, filter, strides, pad, rest.dataFormat, dilations, dimRoundingMode), rest),
    ),
};
