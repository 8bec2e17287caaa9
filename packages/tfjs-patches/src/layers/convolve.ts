import * as tf from '@tensorflow/tfjs';
import { runKernel } from '../base/engine.ts';
import { padSpace } from '../kernels/window.ts';

// The products of the convolution layers. Channels come last, and kernels are in Keras's layout.

export interface Window {
  kernelSize: number[];
  strides: number[];
  dilationRate: number[];
  padding: string;
  groups?: number;
  outputPadding?: number[] | null;
}

const span = ({ kernelSize, dilationRate }: Window, axis: number): number =>
  (kernelSize[axis]! - 1) * dilationRate[axis]! + 1;

export function outputLength(size: number, axis: number, window: Window, isTransposed: boolean): number {
  const stride = window.strides[axis]!;
  const width = span(window, axis);
  const extra = window.outputPadding?.[axis];
  const isValid = window.padding === 'valid';
  if (!isTransposed) return Math.ceil((isValid ? size - width + 1 : size) / stride);
  if (extra === undefined) return size * stride + (isValid ? Math.max(width - stride, 0) : 0);
  return (size - 1) * stride + (isValid ? width : width % 2) + extra;
}

/** A dilated kernel is a larger one with zeros between its taps. */
function spread(kernel: tf.Tensor, window: Window): tf.Tensor {
  return window.dilationRate.reduce((taps, rate, axis) => {
    if (rate === 1) return taps;
    const before = tf.util.sizeFromShape(taps.shape.slice(0, axis));
    const size = taps.shape[axis]!;
    const gaps = [0, 0, rate - 1, 0].map((gap): [number, number] => [0, gap]);
    const padded = tf.reshape(tf.pad(tf.reshape(taps, [before, size, 1, -1]), gaps), [before, size * rate, -1]);
    return tf.reshape(tf.slice(padded, 0, [before, span(window, axis)]), taps.shape.with(axis, span(window, axis)));
  }, kernel);
}

function byGroups(
  x: tf.Tensor,
  kernel: tf.Tensor,
  { groups = 1 }: Window,
  product: (x: tf.Tensor, kernel: tf.Tensor) => tf.Tensor,
): tf.Tensor {
  if (groups === 1) return product(x, kernel);
  const kernels = tf.split(kernel, groups, kernel.rank - 1);
  return tf.concat(
    tf.split(x, groups, x.rank - 1).map((part, group) => product(part, kernels[group]!)),
    x.rank - 1,
  );
}

function padOf({ padding, kernelSize }: Window): 'same' | 'valid' {
  if (padding === 'causal' && kernelSize.length > 1) throw new Error("Only conv1d takes the padding 'causal'.");
  return padding === 'same' ? 'same' : 'valid';
}

export function convolve(x: tf.Tensor, kernel: tf.Tensor, window: Window): tf.Tensor {
  const { strides, dilationRate, groups = 1 } = window;
  const pad = padOf(window);
  if (x.rank === 4 && groups > 1 && kernel.shape[2] === 1 && strides[0] === strides[1]) {
    return convolveDepthwise(x, tf.reshape(kernel, [...window.kernelSize, groups, -1]), window);
  }
  const padded = window.padding === 'causal' ? padSpace(x, [[span(window, 0) - 1, 0]]) : x;
  return byGroups(padded, kernel, window, (part, taps) => {
    if (x.rank === 3) return tf.conv1d(part as never, taps as never, strides[0]!, pad, 'NWC', dilationRate[0]);
    if (x.rank === 4)
      return tf.conv2d(part as never, taps as never, strides as never, pad, 'NHWC', dilationRate as never);
    return tf.conv3d(part as never, taps as never, strides as never, pad, 'NDHWC', dilationRate as never);
  });
}

export function convolveDepthwise(x: tf.Tensor, kernel: tf.Tensor, window: Window): tf.Tensor {
  return tf.depthwiseConv2d(x as never, spread(kernel, window) as never, window.strides as never, padOf(window));
}

export function convolveTransposed(x: tf.Tensor, kernel: tf.Tensor, window: Window): tf.Tensor {
  const { strides, outputPadding } = window;
  const [batch, space] = [x.shape[0]!, x.shape.slice(1, -1)];
  const wanted = space.map((size, axis) => outputLength(size, axis, window, true));
  const whole = space.map((size, axis) => (size - 1) * strides[axis]! + span(window, axis));
  const y = byGroups(x, spread(kernel, window), window, (dy, filter) =>
    runKernel(
      x.rank === 4 ? tf.Conv2DBackpropInput : tf.Conv3DBackpropInputV2,
      { dy, filter },
      {
        strides,
        pad: outputPadding ? 'valid' : padOf(window),
        dataFormat: x.rank === 4 ? 'NHWC' : 'NDHWC',
        inputShape: [batch, ...(outputPadding ? whole : wanted), filter.shape.at(-2)],
      },
    ),
  );
  if (!outputPadding) return y;
  // The wanted part of the whole product starts where Keras puts it, and may reach past the product's end.
  const starts = outputPadding.map((extra, axis) => {
    const width = span(window, axis);
    return window.padding === 'valid' ? 0 : Math.max(0, width - 1 - Math.ceil((width + (width % 2) - 2 + extra) / 2));
  });
  const room = starts.map((start, axis): [number, number] => [0, Math.max(0, start + wanted[axis]! - whole[axis]!)]);
  return tf.slice(padSpace(y, room), [0, ...starts, 0], [-1, ...wanted, -1]);
}
