import * as tf from '@tensorflow/tfjs';
import type { Elements, Type } from '@x/graph';
import { maskOf } from '@x/tfjs-patches';
import { splitTensors } from '../tensor-tree.ts';
import type { Recording } from './recording.ts';

/**
 * Turns the tensors in `args`, and their masks, into inputs of the graph while `body` runs. Only their data is swapped
 * for placeholders, because gradients go by a tensor's identity and a step may change the objects that hold them.
 */
export function asInputs<Result>(call: Recording, args: unknown[], body: () => Result): Result {
  const ownData = new Map<tf.Tensor, object>();

  function lend(tensor: tf.Tensor | undefined): void {
    if (!tensor || ownData.has(tensor) || tensor instanceof tf.Variable || tensor.dtype === 'string') return;
    tensor.throwIfDisposed();
    const input = tf.keep(call.argument(tensor as Type, tf.engine().readSync(tensor.dataId) as Elements));
    ownData.set(tensor, tensor.dataId);
    // The argument takes over the placeholder's one reference, so `input` itself must not be disposed of.
    tensor.dataId = input.dataId;
    lend(maskOf(tensor));
  }

  try {
    const { tensors } = splitTensors(args);
    // Without this `tidy`, an enclosing `tensorScope` would hold on to the placeholder tensors.
    if (tensors.length > 0) tf.tidy(() => tensors.forEach(lend));
    return body();
  } finally {
    for (const [tensor, dataId] of ownData) {
      // If the step disposed of an argument, it freed only the placeholder, so the argument's real data is freed here.
      if (!tensor.isDisposed) tf.engine().disposeTensor(tensor);
      tensor.dataId = dataId;
      if (tensor.isDisposed) tf.engine().disposeTensor(tensor);
    }
  }
}
