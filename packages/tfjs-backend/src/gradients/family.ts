import * as tf from '@tensorflow/tfjs';
import { isNative } from '../native/binding.ts';
import { nativeOp, type Attributes } from '../native/native-op.ts';
import { engine } from './tape/engine.ts';

/** tfjs's names for native TensorFlow and for its own JavaScript backend. */
export type BackendName = 'tensorflow' | 'cpu';

type Tensors<Name extends string> = Record<Name, tf.Tensor>;

/** Runs the kernel that tfjs came with, on the same inputs and attributes unless given others. */
export type StockKernel = (inputs?: object, attrs?: object) => tf.Tensor;

export interface KernelRepair {
  name: string;
  /** Left out, it serves both. */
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

/** Runs a kernel on the tape, for those that tfjs has no public op for. */
export function runKernel(name: string, inputs: object, attrs: object = {}): tf.Tensor {
  return tf.engine().runKernel(name, inputs as tf.NamedTensorMap, attrs as tf.NamedAttrMap) as tf.Tensor;
}

/**
 * Whether a gradient may use TensorFlow's one-op kernels, which the tape does not see.
 * While it is itself being differentiated it must use tf ops.
 */
export function mayFuse(): boolean {
  return isNative() && !engine().isTapeOn();
}

/** Runs a TensorFlow op with one output, whose element type `T` is float32 unless `attributes` says otherwise. */
export function floatOp(name: string, inputs: tf.Tensor[], attributes: Attributes = {}): tf.Tensor {
  return nativeOp(name, inputs, { T: { type: 'float32' }, ...attributes })[0]!;
}

export const INT32 = { type: 'int32' } as const;
