import * as tf from '@tensorflow/tfjs';
import { hooks } from '../base/hooks.ts';
import { wrap } from '../base/patch.ts';

/** Hears of a kernel that has run. */
export type KernelListener = (
  name: string,
  inputs: tf.NamedTensorMap,
  attrs: tf.NamedAttrMap | undefined,
  outputs: tf.Tensor[],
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
    for (const listener of listeners)
      listener(name, inputs, attrs, (Array.isArray(result) ? result : [result]) as tf.Tensor[]);
    // The tape holds the list itself, so a caller who sorted or reversed it would get wrong gradients.
    return (Array.isArray(result) ? [...result] : result) as never;
  });
}
