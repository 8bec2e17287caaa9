import * as tf from '@tensorflow/tfjs';
import { hooks } from '../base/hooks.ts';
import { wrap } from '../base/patch.ts';

/** Hears of a kernel that has run, with its first output. */
export type KernelListener = (
  name: string,
  inputs: tf.NamedTensorMap,
  attrs: tf.NamedAttrMap | undefined,
  output: tf.Tensor,
) => void;

const listeners: KernelListener[] = [];

/** Tells `listener` of each kernel that `run` calls. */
export function watchingKernels<Result>(listener: KernelListener, run: () => Result): Result {
  listeners.push(listener);
  try {
    return run();
  } finally {
    listeners.pop();
  }
}

export function hookKernelCalls(): void {
  const engine = tf.engine();
  wrap(engine, 'runKernel', (stock) => (name, inputs, attrs) => {
    hooks.beforeKernel(name);
    const result = stock.call(engine, name, inputs, attrs);
    const output = (Array.isArray(result) ? result[0] : result) as tf.Tensor | undefined;
    if (output) for (const listener of listeners) listener(name, inputs, attrs, output);
    return result as never;
  });
}
