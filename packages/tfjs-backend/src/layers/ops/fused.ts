import * as tf from '@tensorflow/tfjs';

/** A value, and how to get the gradients of the inputs from its own. */
export interface Fused {
  value: tf.Tensor;
  /** The tensors that `backward` needs. All others are freed after the forward pass. */
  saved: tf.Tensor[];
  /** One gradient for each input. */
  backward(dy: tf.Tensor, saved: tf.Tensor[]): tf.Tensor[];
}

/** Whether the gradient of what runs now will itself be differentiated, as in a gradient penalty. */
export function needsSecondOrder(): boolean {
  return tf.engine().state.gradientDepth > 1;
}

/**
 * Runs `forward` as one step on the tape, with a hand-written gradient. That gradient is first order only,
 * so callers compute with plain ops instead where `needsSecondOrder()`.
 */
export function fused(name: string, inputs: tf.Tensor[], forward: () => Fused): tf.Tensor {
  return tf.customGrad((...args) => {
    const { value, saved, backward } = forward();
    (args.at(-1) as tf.GradSaveFunc)(saved);
    const gradFunc = (dy: tf.Tensor, kept: tf.Tensor[]): tf.Tensor[] => {
      if (tf.engine().isTapeOn()) {
        throw new Error(
          `For a second derivative through ${name}, call it inside the function given to the inner tf.grad.`,
        );
      }
      return tf.tidy(() => backward(dy, kept));
    };
    return { value, gradFunc };
  })(...inputs);
}

/** Runs ops that the gradient tape does not see. */
export function untaped<T extends tf.TensorContainer>(run: () => T): T {
  const { state } = tf.engine();
  state.kernelDepth++;
  try {
    return tf.tidy(run);
  } finally {
    state.kernelDepth--;
  }
}
