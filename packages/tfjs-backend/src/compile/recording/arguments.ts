import * as tf from '@tensorflow/tfjs';
import type { Elements, Type } from '@x/graph';
import { maskOf } from '@x/tfjs-patches';
import { splitTensors } from '../tensor-tree.ts';
import type { Recording } from './recording.ts';

/**
 * While `body` runs, the tensors in `args` and their masks hold placeholders, as inputs of the graph. They stay the same
 * objects, since a gradient goes by a tensor's identity and a step may change what holds them.
 */
export function asInputs<Result>(call: Recording, args: unknown[], body: () => Result): Result {
  const ownData = new Map<tf.Tensor, object>();

  function lend(tensor: tf.Tensor | undefined): void {
    if (!tensor || ownData.has(tensor) || tensor instanceof tf.Variable || tensor.dtype === 'string') return;
    tensor.throwIfDisposed();
    const input = tf.keep(call.argument(tensor as Type, tf.engine().readSync(tensor.dataId) as Elements));
    ownData.set(tensor, tensor.dataId);
    // The tensor takes over the input's reference.
    tensor.dataId = input.dataId;
    lend(maskOf(tensor));
  }

  try {
    const { tensors } = splitTensors(args);
    // In a scope, or a `tensorScope` would hold on to the inputs.
    if (tensors.length > 0) tf.tidy(() => tensors.forEach(lend));
    return body();
  } finally {
    for (const [tensor, dataId] of ownData) {
      // Disposing of it in the step has freed the placeholder, and was meant for its own data.
      if (!tensor.isDisposed) tf.engine().disposeTensor(tensor);
      tensor.dataId = dataId;
      if (tensor.isDisposed) tf.engine().disposeTensor(tensor);
    }
  }
}
