import * as tf from '@tensorflow/tfjs';
import { checkOptionsObject } from '@x/options';
import { checkWidth } from './check-width.ts';
import { Module } from './module.ts';
import { uniform } from './weights.ts';

/** A size is `[height, width]`, or one number for both. */
type Size = number | readonly [number, number];

/** The options of `Conv2d`. */
export interface Conv2dOptions {
  /** Default 1. */
  stride?: Size;
  /** How many zeros go on each side. Default 0. */
  padding?: Size;
  /** Default true. */
  bias?: boolean;
}

const pair = (size: Size): [number, number] => (typeof size === 'number' ? [size, size] : [...size]);

/**
 * A convolution over `[batch, height, width, channels]`, as the picture loaders give them. The weight has PyTorch's
 * layout, `[outputs, inputs, height, width]`.
 */
export class Conv2d extends Module {
  weight: tf.Variable;
  bias: tf.Variable | undefined;
  readonly #stride: [number, number];
  readonly #padding: [number, number];

  constructor(inputs: number, outputs: number, kernel: Size, options: Conv2dOptions = {}) {
    super();
    checkOptionsObject('Conv2d', options, ['stride', 'padding', 'bias']);
    const [height, width] = pair(kernel);
    this.#stride = pair(options.stride ?? 1);
    this.#padding = pair(options.padding ?? 0);
    this.weight = uniform([outputs, inputs, height, width], inputs * height * width);
    this.bias = options.bias === false ? undefined : uniform([outputs], inputs * height * width);
  }

  forward(x: tf.Tensor): tf.Tensor {
    checkWidth('Conv2d', x, this.weight.shape[1]!);
    const [rows, columns] = this.#padding;
    const filter = tf.transpose(this.weight, [2, 3, 1, 0]) as tf.Tensor4D;
    // The padding 'same' is used where it is equivalent, because it avoids a padded copy of the input.
    const isSame = this.#stride.every(
      (step, axis) => step === 1 && filter.shape[axis] === 2 * this.#padding[axis]! + 1,
    );
    const padded =
      isSame || rows + columns === 0
        ? x
        : tf.pad(
            x,
            [0, rows, columns, 0].map((count) => [count, count]),
          );
    const y = tf.conv2d(padded as tf.Tensor4D, filter, this.#stride, isSame ? 'same' : 'valid');
    return this.bias ? tf.add(y, this.bias) : y;
  }
}
