import * as tf from '@tensorflow/tfjs';

/** A value, and how to get the gradients of the inputs from its own. */
export interface Fused {
  value: tf.Tensor;
  /** The tensors that `backward` needs. All others are freed after the forward pass. */
  saved: tf.Tensor[];
  /** For each input, a function that gives its gradient. Only those that someone needs are called. */
  backward(dy: tf.Tensor, saved: tf.Tensor[]): (() => tf.Tensor)[];
}

/** What `tf.customGrad` is made of. That function would compute the gradients of frozen weights too. */
interface KernelRunner {
  runKernelFunc(kernel: {
    inputs: Record<number, tf.Tensor>;
    forwardFunc(backend: unknown, save: tf.GradSaveFunc): tf.Tensor;
    backwardsFunc: Fused['backward'];
  }): tf.Tensor;
}

/** Whether the gradient of what runs now will itself be differentiated, as in a gradient penalty. */
export function needsSecondOrder(): boolean {
  return tf.engine().isTapeOn() && tf.engine().state.gradientDepth > 1;
}

/**
 * Runs `forward` as one step on the tape, with a hand-written gradient. That gradient is first order only:
 * where more is needed the tape records the ops of `forward` instead, so these must be differentiable.
 */
export function fused(name: string, inputs: (tf.Tensor | undefined)[], forward: () => Fused): tf.Tensor {
  if (!tf.engine().isTapeOn() || needsSecondOrder()) return tf.tidy(() => forward().value);
  let result: Fused;
  return (tf.engine() as unknown as KernelRunner).runKernelFunc({
    inputs: Object.fromEntries(inputs.flatMap((input, index) => (input ? [[index, input]] : []))),
    forwardFunc(_, save) {
      result = forward();
      save(result.saved);
      return result.value;
    },
    backwardsFunc(dy, saved) {
      if (tf.engine().isTapeOn()) {
        throw new Error(
          `For a second derivative through ${name}, call it inside the function given to the inner tf.grad.`,
        );
      }
      return result.backward(dy, saved);
    },
  });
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
