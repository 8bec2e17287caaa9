import * as tf from '@tensorflow/tfjs';
import { sameShape } from '@x/graph';
import { runKernel } from '../base/engine.ts';
import { gradient, kernel, type Family, type KernelRepair } from './family.ts';
import { filterGradientInJavaScript } from './filter-gradient.ts';
import { plainConvolution, type PlainConvolution } from './plain-convolution.ts';
import { fromChannelsLast, isChannelsFirst, slide, toChannelsLast, type WindowAttrs } from './window.ts';

interface ConvolutionAttrs extends WindowAttrs {
  inputShape: number[];
  filterShape: number[];
}

/** The three kernels of one kind of convolution. That for the input is also the transposed convolution. */
interface Kind {
  forward: string;
  forInput: string;
  forFilter: string;
  outputChannels(filterShape: number[]): number;
}

interface Plan {
  plain: PlainConvolution;
  plainAttrs: ConvolutionAttrs;
  outputShape: number[];
}

function plan(kind: Kind, inputShape: number[], filterShape: number[], attrs: WindowAttrs): Plan {
  const sliding = slide(kind.forward, inputShape, filterShape.slice(0, -2), attrs);
  const plain = plainConvolution(kind.forward, sliding);
  const [batch, channels] = [inputShape[0]!, kind.outputChannels(filterShape)];
  return {
    plain,
    outputShape: isChannelsFirst(attrs) ? [batch, channels, ...sliding.output] : [batch, ...sliding.output, channels],
    plainAttrs: {
      strides: plain.strides,
      pad: plain.pad,
      dilations: 1,
      dataFormat: inputShape.length === 5 ? 'NDHWC' : 'NHWC',
      inputShape: plain.inputShape(batch, filterShape.at(-2)!),
      filterShape,
    },
  };
}

function kernels(kind: Kind): KernelRepair[] {
  return [
    kernel<'x' | 'filter', WindowAttrs>(kind.forward, ({ x, filter }, attrs, stock) => {
      const { plain, plainAttrs, outputShape } = plan(kind, x.shape, filter.shape, attrs);
      if (x.size === 0 || filter.size === 0) return tf.zeros(outputShape);
      const y = stock({ x: plain.toInput(toChannelsLast(x, attrs)), filter }, plainAttrs);
      return fromChannelsLast(plain.fromOutput(y), attrs);
    }),
    kernel<'dy' | 'filter', ConvolutionAttrs>(kind.forInput, ({ dy, filter }, attrs, stock) => {
      const { plain, plainAttrs, outputShape } = plan(kind, attrs.inputShape, filter.shape, attrs);
      if (!sameShape(dy.shape, outputShape)) {
        throw new Error(
          `A transposed convolution with these strides and padding gives the shape [${attrs.inputShape.join()}] ` +
            `from an input of shape [${outputShape.join()}], not [${dy.shape.join()}]. Correct the output shape.`,
        );
      }
      if (dy.size === 0 || filter.size === 0) return tf.zeros(attrs.inputShape);
      const dx = stock({ dy: plain.toOutput(toChannelsLast(dy, attrs)), filter }, plainAttrs);
      return fromChannelsLast(plain.fromInput(dx), attrs);
    }),
    kernel<'x' | 'dy', ConvolutionAttrs>(kind.forFilter, ({ x, dy }, attrs, stock) => {
      const { plain, plainAttrs } = plan(kind, x.shape, attrs.filterShape, attrs);
      if (x.size === 0 || dy.size === 0) return tf.zeros(attrs.filterShape);
      const inputs = { x: plain.toInput(toChannelsLast(x, attrs)), dy: plain.toOutput(toChannelsLast(dy, attrs)) };
      return stock(inputs, plainAttrs);
    }),
  ];
}

/** Each of the three is linear in both its inputs, and its gradients are the other two. */
function gradients(kind: Kind): tf.GradConfig[] {
  const forward = (x: tf.Tensor, filter: tf.Tensor, attrs: WindowAttrs): tf.Tensor =>
    runKernel(kind.forward, { x, filter }, attrs);
  const forInput = (dy: tf.Tensor, filter: tf.Tensor, inputShape: number[], attrs: WindowAttrs): tf.Tensor =>
    runKernel(kind.forInput, { dy, filter }, { ...attrs, inputShape });
  const forFilter = (x: tf.Tensor, dy: tf.Tensor, filterShape: number[], attrs: WindowAttrs): tf.Tensor =>
    runKernel(kind.forFilter, { x, dy }, { ...attrs, filterShape });
  return [
    gradient(kind.forward, ['x', 'filter'], (dy, { x, filter }, attrs: WindowAttrs) => ({
      x: () => forInput(dy, filter, x.shape, attrs),
      filter: () => forFilter(x, dy, filter.shape, attrs),
    })),
    gradient(kind.forInput, ['dy', 'filter'], (ddx, { dy, filter }, attrs: WindowAttrs) => ({
      dy: () => forward(ddx, filter, attrs),
      filter: () => forFilter(ddx, dy, filter.shape, attrs),
    })),
    gradient(kind.forFilter, ['x', 'dy'], (ddFilter, { x, dy }, attrs: WindowAttrs) => ({
      x: () => forInput(dy, ddFilter, x.shape, attrs),
      dy: () => forward(x, ddFilter, attrs),
    })),
  ];
}

const kinds: Kind[] = [
  {
    forward: tf.Conv2D,
    forInput: tf.Conv2DBackpropInput,
    forFilter: tf.Conv2DBackpropFilter,
    outputChannels: (filterShape) => filterShape[3]!,
  },
  {
    forward: tf.Conv3D,
    forInput: tf.Conv3DBackpropInputV2,
    forFilter: tf.Conv3DBackpropFilterV2,
    outputChannels: (filterShape) => filterShape[4]!,
  },
  {
    forward: tf.DepthwiseConv2dNative,
    forInput: tf.DepthwiseConv2dNativeBackpropInput,
    forFilter: tf.DepthwiseConv2dNativeBackpropFilter,
    outputChannels: (filterShape) => filterShape[2]! * filterShape[3]!,
  },
];

export const convolutions: Family = {
  gradients: kinds.flatMap(gradients),
  kernels: [
    // First, so that it gets the plain convolutions that the next ones make.
    filterGradientInJavaScript,
    ...kinds.flatMap(kernels),
    kernel<'x' | 'filter', WindowAttrs>(tf.Dilation2D, ({ x, filter }, attrs, stock) => {
      slide(tf.Dilation2D, x.shape, filter.shape.slice(0, 2), attrs);
      return stock();
    }),
  ],
};
