import * as tf from '@tensorflow/tfjs';

/**
 * Whom a kernel serves: tfjs's JavaScript backend, the addon's, or every backend that has an executor behind it and so
 * runs the ops of a graph itself.
 */
export type BackendName = 'cpu' | 'tensorflow' | 'executor';

type Tensors<Name extends string> = Record<Name, tf.Tensor>;

/** Runs the kernel that tfjs came with, on the same inputs and attributes unless given others. */
export type StockKernel = (inputs?: object, attrs?: object) => tf.Tensor;

export interface KernelRepair {
  name: string;
  /** Left out, it serves all. */
  backend?: BackendName;
  run(inputs: object, attrs: unknown, stock: StockKernel): tf.Tensor;
}

/** What one family of ops puts in tfjs's registries. */
export interface Family {
  gradients: tf.GradConfig[];
  kernels?: KernelRepair[];
}

/** Describes a gradient. `saves` names the inputs that it needs; `y` is the op's output, and comes last. */
export function gradient<Name extends string, Attrs>(
  kernelName: string,
  saves: Name[],
  backward: (dy: tf.Tensor, saved: Tensors<Name>, attrs: Attrs) => Record<string, () => tf.Tensor>,
): tf.GradConfig {
  return {
    kernelName,
    inputsToSave: saves.filter((name) => name !== 'y'),
    outputsToSave: [saves.some((name) => name === 'y')],
    gradFunc: (dy, saved, attrs) => {
      const named = Object.fromEntries(saves.map((name, i) => [name, saved[i]]));
      return backward(dy as tf.Tensor, named as Tensors<Name>, attrs as Attrs);
    },
  };
}

/** Describes a kernel. It runs in a scope of its own, off the tape, and must return a new tensor. */
export function kernel<Name extends string, Attrs = unknown>(
  name: string,
  run: (inputs: Tensors<Name>, attrs: Attrs, stock: StockKernel) => tf.Tensor,
  backend?: BackendName,
): KernelRepair {
  return { name, backend, run };
}
