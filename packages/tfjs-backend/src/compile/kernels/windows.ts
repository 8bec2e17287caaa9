import type * as tf from '@tensorflow/tfjs';
import type { Convolution, Shape } from '@x/graph';
import type { Named, Translation, Translations, X } from './translation.ts';

// Our patches wrap these kernels, so only undilated, channels-last calls with 'valid' or 'same' padding arrive here.

type Plain = Omit<Convolution, 'depthwise'> & Record<'inputShape' | 'filterShape' | 'filterSize', Shape>;

function convolution(depthwise: boolean): [forward: Translation, forInput: Translation, forFilter: Translation] {
  const settings = ({ strides, pad }: Plain): Convolution => ({ strides, pad, depthwise });
  return [
    (b, { x, filter }: Named<'x' | 'filter'>, attrs: Plain) => b.op('conv', [x, filter], { ...settings(attrs) }),
    (b, { dy, filter }: Named<'dy' | 'filter'>, attrs: Plain) =>
      b.op('convInputGrad', [dy, filter], { ...settings(attrs), shape: attrs.inputShape }),
    (b, { x, dy }: Named<'x' | 'dy'>, attrs: Plain) =>
      b.op('convFilterGrad', [x, dy], { ...settings(attrs), shape: attrs.filterShape }),
  ];
}

const [conv, convInputGrad, convFilterGrad] = convolution(false);
const [depthwise, depthwiseInputGrad, depthwiseFilterGrad] = convolution(true);

const averagePool: Translation = (b, { x }: X, { filterSize, strides, pad }: Plain) =>
  b.op('pool', [x], { kind: 'mean', window: filterSize, strides, pad });

const poolGrad =
  (kind: string): Translation =>
  (b, { input, dy }: Named<'input' | 'dy'>, { filterSize, strides, pad }: Plain) =>
    b.op('poolGrad', [input, dy], { kind, window: filterSize, strides, pad });

const resize =
  (method: string): Translation =>
  (b, { images }: Named<'images'>, { size, alignCorners, halfPixelCenters }: tf.ResizeBilinearAttrs) =>
    b.op('resize', [method === 'bilinear' ? b.cast(images) : images], { method, size, alignCorners, halfPixelCenters });

export const windows: Translations = {
  ...{ Conv2D: conv, Conv2DBackpropInput: convInputGrad, Conv2DBackpropFilter: convFilterGrad },
  ...{ Conv3D: conv, Conv3DBackpropInputV2: convInputGrad, Conv3DBackpropFilterV2: convFilterGrad },
  DepthwiseConv2dNative: depthwise,
  DepthwiseConv2dNativeBackpropInput: depthwiseInputGrad,
  DepthwiseConv2dNativeBackpropFilter: depthwiseFilterGrad,
  ...{ AvgPool: averagePool, AvgPool3D: averagePool, AvgPoolGrad: poolGrad('mean'), AvgPool3DGrad: poolGrad('mean') },
  ...{ MaxPoolGrad: poolGrad('max'), MaxPool3DGrad: poolGrad('max') },
  ...{ ResizeBilinear: resize('bilinear'), ResizeNearestNeighbor: resize('nearest') },
};
