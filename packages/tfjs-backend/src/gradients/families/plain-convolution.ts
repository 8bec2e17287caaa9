import * as tf from '@tensorflow/tfjs';
import { sizeOf } from '../shapes.ts';
import { cropSpace, padSpace, type Sliding } from './window.ts';

/**
 * A convolution restated as one that every backend can run and differentiate: undilated, padded 'valid' or 'same'.
 * Each `from` function is the transpose of its `to` function. All tensors are channels-last.
 */
export interface PlainConvolution {
  pad: 'valid' | 'same';
  inputShape(batch: number, channels: number): number[];
  toInput(x: tf.Tensor): tf.Tensor;
  fromInput(x: tf.Tensor): tf.Tensor;
  toOutput(y: tf.Tensor): tf.Tensor;
  fromOutput(y: tf.Tensor): tf.Tensor;
}

const unchanged = (x: tf.Tensor): tf.Tensor => x;

/** A dilated convolution is an undilated one on each of the interleaved grids of its input. */
function onGrids({ input, output, dilations, paddings }: Sliding): PlainConvolution {
  const shortfall = (size: number, i: number): number => (dilations[i]! - (size % dilations[i]!)) % dilations[i]!;
  const outputCrops = output.map((size, i) => [0, shortfall(size, i)]);
  const inputPaddings = paddings.map(([before, after], i): [number, number] => [before, after + outputCrops[i]![1]!]);
  const grid = inputPaddings.map(([before, after], i) => (before + input[i]! + after) / dilations[i]!);
  return {
    pad: 'valid',
    inputShape: (batch, channels) => [batch * sizeOf(dilations), ...grid, channels],
    toInput: (x) => tf.spaceToBatchND(x, dilations, inputPaddings),
    fromInput: (x) => tf.batchToSpaceND(x, dilations, inputPaddings),
    toOutput: (y) => tf.spaceToBatchND(y, dilations, outputCrops),
    fromOutput: (y) => tf.batchToSpaceND(y, dilations, outputCrops),
  };
}

export function plainConvolution(name: string, sliding: Sliding): PlainConvolution {
  const { input, strides, dilations, paddings, mode } = sliding;
  if (sizeOf(dilations) > 1) {
    if (sizeOf(strides) === 1) return onGrids(sliding);
    throw new Error(`${name}: strides [${strides.join()}] and dilations [${dilations.join()}] cannot both exceed 1.`);
  }
  const size = mode ? input : paddings.map(([before, after], i) => before + input[i]! + after);
  return {
    pad: mode ?? 'valid',
    inputShape: (batch, channels) => [batch, ...size, channels],
    toInput: mode ? unchanged : (x) => padSpace(x, paddings),
    fromInput: mode ? unchanged : (x) => cropSpace(x, sliding),
    toOutput: unchanged,
    fromOutput: unchanged,
  };
}
