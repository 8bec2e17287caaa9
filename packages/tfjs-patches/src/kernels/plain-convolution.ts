import * as tf from '@tensorflow/tfjs';
import { sizeOf } from '@x/graph';
import { cropSpace, padSpace, type Sliding } from './window.ts';

/**
 * A convolution restated as one that every backend can run and differentiate: undilated, padded 'valid' or 'same'.
 * Each `from` function is the transpose of its `to` function. All tensors are channels-last.
 */
export interface PlainConvolution {
  pad: 'valid' | 'same';
  strides: number[];
  inputShape(batch: number, channels: number): number[];
  toInput(x: tf.Tensor): tf.Tensor;
  fromInput(x: tf.Tensor): tf.Tensor;
  toOutput(y: tf.Tensor): tf.Tensor;
  fromOutput(y: tf.Tensor): tf.Tensor;
}

const unchanged = (x: tf.Tensor): tf.Tensor => x;

/** A dilated convolution is an undilated one on each of the interleaved grids of its input. */
function onGrids({ input, output, strides, dilations, paddings }: Sliding): PlainConvolution {
  const shortfall = (size: number, i: number): number => (dilations[i]! - (size % dilations[i]!)) % dilations[i]!;
  const outputCrops = output.map((size, i) => [0, shortfall(size, i)]);
  const inputPaddings = paddings.map(([before, after], i): [number, number] => [before, after + outputCrops[i]![1]!]);
  const grid = inputPaddings.map(([before, after], i) => (before + input[i]! + after) / dilations[i]!);
  return {
    pad: 'valid',
    strides,
    inputShape: (batch, channels) => [batch * sizeOf(dilations), ...grid, channels],
    toInput: (x) => tf.spaceToBatchND(x, dilations, inputPaddings),
    fromInput: (x) => tf.batchToSpaceND(x, dilations, inputPaddings),
    toOutput: (y) => tf.spaceToBatchND(y, dilations, outputCrops),
    fromOutput: (y) => tf.batchToSpaceND(y, dilations, outputCrops),
  };
}

/**
 * With an output one column wide, the stride across has no effect. But oneDNN's AVX-512 kernel for one channel then
 * gives wrong values, if the stride down is 1. So the input is cut to the window's width, and the stride goes.
 */
function inOneColumn(sliding: Sliding): PlainConvolution {
  const { input, window, strides, paddings } = sliding;
  const padded = paddings.map(([before, after], i) => before + input[i]! + after);
  const used = padded.with(-1, window.at(-1)!);
  const unused = padded.map((size, i): [number, number] => [0, size - used[i]!]);
  return {
    pad: 'valid',
    strides: strides.with(-1, 1),
    inputShape: (batch, channels) => [batch, ...used, channels],
    toInput: (x) => cropSpace(padSpace(x, paddings), { paddings: unused, input: used }),
    fromInput: (x) => cropSpace(padSpace(x, unused), sliding),
    toOutput: unchanged,
    fromOutput: unchanged,
  };
}

/**
 * A strided convolution with a window of one pixel is an unstrided one on the pixels that it visits. With few
 * channels, oneDNN's strided kernel gives a wrong gradient for the filter, or writes past its memory.
 */
function onVisitedPixels({ input, output, strides, paddings }: Sliding): PlainConvolution {
  const whole = paddings.map(([before], i): [number, number] => [
    before,
    output[i]! * strides[i]! - before - input[i]!,
  ]);
  const around = (x: tf.Tensor, space: number[]): number[] => [x.shape[0]!, ...space, x.shape.at(-1)!];
  function spaced(x: tf.Tensor): tf.Tensor {
    const apart = tf.reshape(
      x,
      around(
        x,
        output.flatMap((size) => [size, 1]),
      ),
    );
    const gaps = [0, ...strides.flatMap((stride) => [0, stride - 1]), 0].map((gap): [number, number] => [0, gap]);
    return tf.reshape(
      tf.pad(apart, gaps),
      around(
        x,
        output.map((size, i) => size * strides[i]!),
      ),
    );
  }
  const visited = (x: tf.Tensor): tf.Tensor =>
    tf.stridedSlice(
      x,
      x.shape.map(() => 0),
      x.shape,
      [1, ...strides, 1],
    );
  return {
    pad: 'valid',
    strides: strides.map(() => 1),
    inputShape: (batch, channels) => [batch, ...output, channels],
    toInput: (x) => visited(padSpace(x, paddings)),
    fromInput: (x) => cropSpace(spaced(x), { paddings: whole, input }),
    toOutput: unchanged,
    fromOutput: unchanged,
  };
}

export function plainConvolution(name: string, sliding: Sliding): PlainConvolution {
  const { input, output, window, strides, dilations, paddings, mode } = sliding;
  if (sizeOf(dilations) > 1) {
    if (sizeOf(strides) === 1) return onGrids(sliding);
    throw new Error(`${name}: strides [${strides.join()}] and dilations [${dilations.join()}] cannot both exceed 1.`);
  }
  if (sizeOf(window) === 1 && sizeOf(strides) > 1) return onVisitedPixels(sliding);
  if (output.at(-1) === 1 && strides.at(-1)! > 1 && strides.at(-2) === 1) return inOneColumn(sliding);
  const size = mode ? input : paddings.map(([before, after], i) => before + input[i]! + after);
  return {
    pad: mode ?? 'valid',
    strides,
    inputShape: (batch, channels) => [batch, ...size, channels],
    toInput: mode ? unchanged : (x) => padSpace(x, paddings),
    fromInput: mode ? unchanged : (x) => cropSpace(x, sliding),
    toOutput: unchanged,
    fromOutput: unchanged,
  };
}
