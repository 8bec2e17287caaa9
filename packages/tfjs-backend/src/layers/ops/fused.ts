import * as tf from '@tensorflow/tfjs';
import { offTape } from '../../gradients/tape/engine.ts';

/** A value, and how to get the gradients of the inputs from its own. */
interface Fused {
  value: tf.Tensor;
  /** The tensors that `backward` needs. All others are freed after the forward pass. */
  saved: tf.Tensor[];
  /** For each input, a function that gives its gradient. Those of absent inputs are not called. */
  backward(dy: tf.Tensor, saved: tf.Tensor[]): (() => tf.Tensor)[];
}

/**
 * Runs `forward` as one step on the tape, with a hand-written gradient.
 * That is right at second order too, as long as both passes are made of tf ops.
 */
export function fused(inputs: (tf.Tensor | undefined)[], forward: () => Fused): tf.Tensor {
  return tf.customGrad((...args) => {
    const { value, saved, backward } = forward();
    (args.at(-1) as tf.GradSaveFunc)(saved);
    const gradFunc = (dy: tf.Tensor, kept: tf.Tensor[]): tf.Tensor[] =>
      backward(dy, kept).flatMap((gradient, index) => (inputs[index] ? tf.tidy(gradient) : []));
    return { value, gradFunc };
  })(...inputs.filter((input) => input !== undefined));
}

/** A `tidy` whose ops the gradient tape does not see. */
export function untaped<T extends tf.TensorContainer>(run: () => T): T {
  return offTape(() => tf.tidy(run));
}
